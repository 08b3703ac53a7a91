import './site.js';
import { $ } from './dom.js';
import { acceptDrops } from './files.js';
import { lineage, nameOf, PartTree } from './part-tree.js';
import { connectPlayButton } from './play-button.js';

/** A press that moves further than this many pixels was a drag. */
const CLICK_SLACK = 4;

const viewer = $('taos-model');
const options = $('form').elements;
const tree = new PartTree($('.tree'), select);
let selected = null;
let pressed;

const millimetres = (metres) => Math.round(metres * 1000);

function describe(node) {
  const { min, max } = node.bounds;
  const sizes = max.map((value, axis) => millimetres(value - min[axis]));
  return `${nameOf(node)} · ${sizes.join(' × ')} mm`;
}

function select(node) {
  if (selected) selected.outlined = false;
  selected = node;
  if (node) {
    node.outlined = true;
    tree.reveal(node);
  }
  tree.update();
  options.selection.value = node ? describe(node) : 'Nothing is selected.';
  options.hide.disabled = options.isolate.disabled = !node;
}

function showOnly(isWanted) {
  for (const node of viewer.model?.nodes ?? []) node.visible = isWanted(node);
  tree.update();
}

function applyOptions() {
  viewer.projection = options.orthographic.checked ? 'orthographic' : 'perspective';
  const axis = options.axis.value;
  options.cut.disabled = options.flip.disabled = !axis;
  if (!axis) {
    viewer.section = null;
    options.offset.value = '';
    return;
  }
  const fromCenter = (options.cut.valueAsNumber - 0.5) * viewer.getDimensions()[axis];
  const offset = viewer.getBoundingBoxCenter()[axis] + fromCenter;
  const sign = options.flip.checked ? -1 : 1;
  const normal = ['x', 'y', 'z'].map((each) => (each === axis ? sign : 0));
  viewer.section = [...normal, sign * offset].join(' ');
  options.offset.value = `${millimetres(offset)} mm`;
}

function showParts() {
  selected = null;
  tree.show(viewer.model?.nodes ?? []);
  select(null);
  applyOptions();
}

viewer.addEventListener('load', showParts);
viewer.addEventListener('error', showParts);
viewer.addEventListener('pointerdown', (event) => (pressed = event));
viewer.addEventListener('click', ({ clientX, clientY }) => {
  const moved = Math.hypot(clientX - pressed?.clientX, clientY - pressed?.clientY);
  if (viewer.loaded && moved <= CLICK_SLACK) select(viewer.nodeFromPoint(clientX, clientY));
});

options.hide.addEventListener('click', () => {
  selected.visible = false;
  select(null);
  options.showAll.focus();
});
options.isolate.addEventListener('click', () => {
  showOnly((node) => lineage(selected).includes(node) || lineage(node).includes(selected));
});
options.showAll.addEventListener('click', () => showOnly(() => true));
for (const button of document.querySelectorAll('[data-orbit]')) {
  button.addEventListener('click', () => {
    viewer.cameraOrbit = `${button.dataset.orbit} 105%`;
    viewer.cameraTarget = 'auto auto auto';
  });
}
$('form').addEventListener('input', applyOptions);
connectPlayButton($('#play'), viewer);
acceptDrops((files) => {
  viewer.alt = 'Your assembly';
  viewer.load(files);
});
showParts();
