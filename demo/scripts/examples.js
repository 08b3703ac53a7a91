// Each section holds its HTML as text, and may name a script. Both are shown, and both are run.
import './site.js';
import { create } from './dom.js';
import { showCode } from './highlight.js';

function dedent(text) {
  const [indent] = /^ *(?=\S)/m.exec(text);
  return text.replaceAll(`\n${indent}`, '\n').trim();
}

function listing(source, language) {
  return showCode(create('pre', { tabindex: 0 }), source, language);
}

function whenSeen(element) {
  return new Promise((resolve) => {
    const observer = new IntersectionObserver((entries) => {
      if (!entries.some(({ isIntersecting }) => isIntersecting)) return;
      observer.disconnect();
      resolve();
    });
    observer.observe(element);
  });
}

async function present(section) {
  const html = dedent(section.querySelector('script').textContent);
  const stage = create('div', { class: 'stage' });
  const listings = create('div', {}, listing(html, 'html'));
  stage.innerHTML = html;
  section.append(create('div', { class: 'example card' }, stage, listings));

  if (!section.dataset.script) return;
  const url = new URL(section.dataset.script, document.baseURI);
  const response = await fetch(url);
  listings.append(listing((await response.text()).trim(), 'js'));

  const canvas = stage.querySelector('canvas');
  // A bare canvas is drawn by the engine, which unlike the elements has no WebGL backend.
  if (canvas && !(await customElements.get('taos-model').isSupported())) {
    canvas.replaceWith(create('p', { class: 'still note' }, 'The engine alone needs WebGPU'));
    return;
  }
  // Unlike the elements, a bare canvas would draw while it is off screen.
  if (canvas) await whenSeen(canvas);
  await import(url);
}

document.querySelectorAll('main section').forEach(present);
