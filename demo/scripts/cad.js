import './site.js';
import { $ } from './dom.js';
import { acceptDrops, connectFileButton } from './files.js';
import { lineage, nameOf, PartTree } from './part-tree.js';
import { connectPlayButton } from './play-button.js';

/** A press that moves further than this many pixels was a drag. */
const CLICK_SLACK = 4;
const AXES = ['X', 'Y', 'Z'];

const viewer = $('taos-model');
const options = $('form').elements;
const tree = new PartTree($('.tree'), select);
let selected = null;
let pressed;

const nodes = () => viewer.model?.nodes ?? [];

function select(node) {
  if (selected) selected.outlined = false;
  selected = node;
  if (node) {
    node.outlined = true;
    tree.reveal(node);
  }
  tree.update();
  const materials = node?.materials.map(({ name }) => name).filter(Boolean) ?? [];
  options.selection.value = node
    ? [nameOf(node), ...materials].join(' · ')
    : 'Nothing is selected.';
  for (const name of ['hide', 'isolate', 'fade', 'zoom', 'paint']) options[name].disabled = !node;
}

function planeAcross(axis) {
  const name = axis.toLowerCase();
  const fromCenter = (options[`at${axis}`].valueAsNumber - 0.5) * viewer.getDimensions()[name];
  const sign = options[`flip${axis}`].checked ? -1 : 1;
  const normal = AXES.map((each) => (each === axis ? sign : 0));
  return [...normal, sign * (viewer.getBoundingBoxCenter()[name] + fromCenter)].join(' ');
}

function applyOptions() {
  const cuts = AXES.filter((axis) => options[`cut${axis}`].checked);
  for (const axis of AXES) {
    options[`at${axis}`].disabled = options[`flip${axis}`].disabled = !cuts.includes(axis);
  }
  Object.assign(viewer, {
    projection: options.orthographic.checked ? 'orthographic' : 'perspective',
    edges: options.edges.checked,
    explode: options.explode.value,
    section: cuts.map(planeAcross).join('; ') || null,
    measure: options.measure.value || null,
    dimensions: options.dimensions.checked,
    displayUnits: options.inches.checked ? 'in' : 'mm',
  });
}

function clearMeasures() {
  for (const measure of viewer.querySelectorAll('taos-measure')) measure.remove();
}

function showParts() {
  selected = null;
  tree.show(nodes());
  select(null);
  clearMeasures();
  applyOptions();
}

function open(files) {
  viewer.alt = 'Your assembly';
  viewer.load(files);
}

viewer.addEventListener('load', showParts);
viewer.addEventListener('error', showParts);
viewer.addEventListener('pointerdown', (event) => (pressed = event));
viewer.addEventListener('click', ({ clientX, clientY }) => {
  const moved = Math.hypot(clientX - pressed?.clientX, clientY - pressed?.clientY);
  const selects = viewer.loaded && !viewer.measure && moved <= CLICK_SLACK;
  if (selects) select(viewer.nodeFromPoint(clientX, clientY));
});

options.hide.addEventListener('click', () => {
  selected.visible = false;
  select(null);
  options.showAll.focus();
});
options.isolate.addEventListener('click', () => {
  const above = lineage(selected);
  for (const node of nodes())
    node.ghosted = !above.includes(node) && !lineage(node).includes(selected);
});
options.fade.addEventListener('click', () => (selected.opacity = selected.opacity < 1 ? 1 : 0.3));
options.zoom.addEventListener('click', () => viewer.frameNodes(selected));
options.paint.addEventListener('input', () => (selected.color = options.paint.value));
options.showAll.addEventListener('click', () => {
  for (const node of nodes())
    Object.assign(node, { visible: true, ghosted: false, color: null, opacity: 1 });
  tree.update();
  viewer.frameNodes();
});
options.clear.addEventListener('click', clearMeasures);
for (const button of document.querySelectorAll('[data-orbit]')) {
  button.addEventListener('click', () => {
    viewer.cameraOrbit = button.dataset.orbit;
    viewer.frameNodes();
  });
}
$('form').addEventListener('input', applyOptions);
connectPlayButton($('#play'), viewer);
connectFileButton(options.open, open);
acceptDrops(open);
showParts();
