// What every page has: the elements, the navigation, and an explanation where nothing can draw.
import '../dist/taos.js';
import { $, create } from './dom.js';

const PAGES = [
  'Examples',
  'Shapes',
  'Night',
  'Configurator',
  'CAD',
  'Interior',
  'Inspector',
  'Playground',
];

function link(title) {
  const name = title.toLowerCase();
  const isCurrent = new RegExp(`/${name}(\\.html)?$`).test(location.pathname);
  return create('a', { href: `${name}.html`, 'aria-current': isCurrent && 'page' }, title);
}

/** Puts a still in the place of an element that has neither WebGPU nor WebGL 2 to draw with. */
function explainMissingGraphics({ target: viewer, detail }) {
  if (detail?.code !== 'webgpu-unavailable' || viewer.querySelector('[slot=fallback]')) return;
  const { still } = viewer.dataset;
  const picture = still
    ? create('img', { slot: 'fallback', class: 'still', src: still, alt: viewer.alt ?? '' })
    : create('p', { slot: 'fallback', class: 'still note' }, viewer.alt ?? '');
  viewer.append(picture);

  if ($('.notice')) return;
  const title = create('strong', {}, 'This browser cannot draw 3D at the moment. ');
  $('main').before(
    create('aside', { class: 'notice' }, title, 'Try turning on hardware acceleration.'),
  );
  const controls = ':is([data-needs-3d], [data-needs-3d] *):is(button, input, select)';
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

addEventListener('error', explainMissingGraphics, { capture: true });
