import './site.js';
import { $, create, setAttributes } from './dom.js';
import { showCode } from './highlight.js';
import { attributeList } from './markup.js';

const SOLIDS = {
  box: { size: '1 0.8 0.8' },
  sphere: { radius: 0.5 },
  plane: { size: '1.2 0.9' },
  cone: { radius: 0.45, height: 1 },
  cylinder: { radius: 0.4, height: 0.9 },
  capsule: { radius: 0.25, length: 0.5 },
  torus: { radius: 0.4, tube: 0.15 },
  extrusion: { points: '0 0, 3 0, 3 1, 2 1, 2 2, 1 2, 1 3, 0 3', depth: 1.2 },
  sweep: { points: '0 0 2, 0 0 0, 0 2 0, 2 2 0, 2 0 0', radius: 0.3 },
  revolution: { points: '4 0, 4 1, 1 2, 1 5, 4 7, 5 11, 4 11, 0 7' },
};

const FLATS = {
  circle: { radius: 0.5 },
  sector: { radius: 0.8, angle: 100 },
  segment: { radius: 0.5, angle: 200 },
  ellipse: { size: '1 0.6' },
  annulus: { radius: 0.5, 'inner-radius': 0.25 },
  stadium: { radius: 0.25, length: 0.5 },
  rhombus: { size: '0.7 1' },
  rectangle: { size: '1 0.7' },
  polygon: { radius: 0.5, sides: 6 },
  triangle: { points: '0 0, 1 0, 0.3 0.8' },
  line: { points: '0 0, 1 0.7' },
  polyline: { points: '0 0, 1 2, 2 1, 3 3, 4 0' },
};

const COLORS = ['#b04c26', '#20756f', '#c4851f'];
const options = $('form').elements;

/** Adds a card to `list`, and returns a function that brings it up to date with the options. */
function addCard(list, type, sizes, orbit) {
  const color = COLORS[list.children.length % COLORS.length];
  const isSolid = type in SOLIDS;
  const isLine = type.endsWith('line');
  const look = {
    color,
    roughness: 0.4,
    unlit: isLine,
    'double-sided': !isSolid || type === 'plane',
  };
  const shape = create('taos-primitive', look);
  const viewer = create(
    'taos-model',
    {
      alt: `The ${type} shape`,
      'camera-controls': true,
      'camera-orbit': `${orbit} ${type === 'sphere' ? 160 : 130}%`,
      'disable-pan': true,
      'disable-zoom': true,
      'touch-action': 'pan-y',
      'interaction-prompt': 'none',
      'auto-rotate-delay': 0,
      'rotation-per-second': '40deg',
      'environment-intensity': 0.55,
      'shadow-intensity': isSolid && type !== 'plane' && 0.8,
    },
    shape,
    create('taos-light', { direction: '0.4 -1 -0.7', intensity: 1.8 }),
  );
  const code = create('pre');
  const stage = create('div', { class: 'stage' }, viewer);
  const title = create('h3', {}, type[0].toUpperCase() + type.slice(1));
  list.append(create('li', { class: 'card' }, stage, title, code));

  return () => {
    const attributes = {
      type,
      ...sizes,
      ring: options.ring.checked && !isSolid && !isLine && 0.06,
      edges: options.edges.checked && !isLine,
      wireframe: options.wireframe.checked && !isLine,
    };
    setAttributes(shape, attributes);
    showCode(code, attributeList(attributes).join('\n'));
    viewer.autoRotate = options.spin.checked;
  };
}

const updates = [
  ...Object.entries(SOLIDS).map((shape) => addCard($('#solids'), ...shape, '30deg 65deg')),
  ...Object.entries(FLATS).map((shape) => addCard($('#flats'), ...shape, '0deg 90deg')),
];
const updateAll = () => updates.forEach((update) => update());
$('form').addEventListener('input', updateAll);
updateAll();
