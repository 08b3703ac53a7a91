// What every page has: the elements, the navigation, and an explanation where WebGPU is missing.
import '../dist/taos.js';
import { $, create } from './dom.js';

const PAGES = ['Examples', 'Shapes', 'Night', 'Configurator', 'CAD', 'Inspector', 'Playground'];

function link(title) {
  const name = title.toLowerCase();
  const isCurrent = new RegExp(`/${name}(\\.html)?$`).test(location.pathname);
  return create('a', { href: `${name}.html`, 'aria-current': isCurrent && 'page' }, title);
}

function explainMissingWebGpu() {
  const advice = isSecureContext
    ? 'Try a current Chrome, Edge or Safari, with hardware acceleration on.'
    : 'Browsers offer it only over HTTPS or on localhost.';
  const title = create('strong', {}, 'The live 3D here needs WebGPU, which is not available. ');
  $('main').before(create('aside', { class: 'notice' }, title, advice));

  for (const viewer of document.querySelectorAll('taos-model')) {
    const { still } = viewer.dataset;
    const picture = still
      ? create('img', { slot: 'fallback', class: 'still', src: still, alt: viewer.alt ?? '' })
      : create('p', { slot: 'fallback', class: 'still note' }, 'Needs WebGPU');
    viewer.append(picture);
  }
  const controls = ':is([data-needs-webgpu], [data-needs-webgpu] *):is(button, input, select)';
  for (const control of document.querySelectorAll(controls)) control.disabled = true;
}

const logo = create('img', { src: 'icon.svg', alt: '', width: 24, height: 24 });
const nav = create('nav', { 'aria-label': 'Demos' }, ...PAGES.map(link));
$('.site-header').append(
  create('a', { class: 'skip', href: '#main' }, 'Skip to content'),
  create('a', { class: 'brand', href: './' }, logo, 'Taos'),
  nav,
);
const current = $('[aria-current]');
if (current) nav.scrollLeft = current.offsetLeft - nav.offsetLeft - nav.clientWidth / 3;

// The forms only group controls, so Enter must not load the page again.
addEventListener('submit', (event) => event.preventDefault());

export const hasWebGpu = customElements.get('taos-model').isSupported();

// The timeout lets the page's own script add its elements first.
hasWebGpu.then((supported) => supported || setTimeout(explainMissingWebGpu));
