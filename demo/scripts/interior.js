import './site.js';
import { $ } from './dom.js';

const viewer = $('taos-model');

for (const button of document.querySelectorAll('[data-eye]')) {
  button.addEventListener('click', () => {
    viewer.cameraPosition = button.dataset.eye;
    viewer.cameraTarget = button.dataset.target;
    viewer.focus();
  });
}
