import { expect } from 'chai';
import '../../../src/taos.js';
import { Picture } from '../../support/picture.js';

export const RED = [255, 0, 0, 255];
export const GREEN = [0, 255, 0, 255];
export const BLUE = [0, 0, 255, 255];
export const WHITE = [255, 255, 255, 255];
export const CLEAR = [0, 0, 0, 0];

/** From 10 m along +Z, so that the square from -1 to 1 in the XY plane fills the 100 px element. */
const FRONT_VIEW = `camera-orbit="0deg 90deg 10m" camera-target="0m 0m 0m"
  field-of-view="${(2 * Math.atan(0.1)).toFixed(6)}rad" interpolation-decay="0.001"
  interaction-prompt="none" tone-mapping="linear" quality="fast"
  style="position: fixed; left: 0; top: 0; width: 100px; height: 100px"`;

/** `attributes` win over the front view's. The element's `warnings` collects their messages. */
export function mount(children = '', attributes = '', parent = document.body) {
  const holder = parent.appendChild(document.createElement('div'));
  holder.className = 'mounted';
  holder.innerHTML = `<taos-model ${attributes} ${FRONT_VIEW}>${children}</taos-model>`;
  const viewer = holder.firstElementChild;
  viewer.warnings = [];
  viewer.addEventListener('warning', ({ detail }) => viewer.warnings.push(detail.message));
  return viewer;
}

export async function settled(children, attributes) {
  const viewer = mount(children, attributes);
  await viewer.whenSettled();
  return viewer;
}

export function unmountAll() {
  for (const holder of document.querySelectorAll('.mounted')) holder.remove();
}

/** Where the front view shows a point of the XY plane, in the viewport. */
export const pixelOf = (x, y) => [50 + 50 * x, 50 - 50 * y];

/** Checks the settled picture at points of the XY plane: `[x, y, rgba]` each. */
export async function expectColors(viewer, ...points) {
  const picture = await Picture.of(viewer);
  for (const [x, y, color] of points) {
    expectClose(picture.pixel(...pixelOf(x, y).map(Math.floor)), color, 4, `at ${x} ${y}`);
  }
}

export function expectClose(actual, expected, tolerance = 1e-4, where = '') {
  const numbers = 'x' in actual ? [actual.x, actual.y, actual.z] : actual;
  const isClose = expected.every((value, i) => Math.abs(numbers[i] - value) <= tolerance);
  expect(isClose, `${where} got ${numbers}, expected ${expected}`).to.equal(true);
}

export async function until(condition) {
  while (!condition()) await new Promise(requestAnimationFrame);
}

/** A 32 px PNG of equal upright stripes. */
export function stripes(...colors) {
  const canvas = Object.assign(document.createElement('canvas'), { width: 32, height: 32 });
  const context = canvas.getContext('2d', { willReadFrequently: true });
  colors.forEach((color, i) => {
    context.fillStyle = color;
    context.fillRect((i * 32) / colors.length, 0, 32 / colors.length, 32);
  });
  return canvas.toDataURL();
}

/**
 * Two unlit squares, 0.6 m wide, under the node "Rig": "Left" at x = -0.5 in "Red", or "Blue" in the
 * variant "night", and "Right" at x = 0.5 in "Green". Left's target "rise" lifts it by 0.6 m.
 * Over one second, the clip "fall" lowers Left by 0.6 m and fades Red to black.
 */
export function panels(edit = () => {}) {
  const gltf = { asset: { version: '2.0' }, accessors: [], bufferViews: [], buffers: [] };
  const add = (type, numbers, Type = Float32Array) => {
    const bytes = new Uint8Array(new Type(numbers).buffer);
    const uri = `data:application/octet-stream;base64,${btoa(String.fromCharCode(...bytes))}`;
    const buffer = gltf.buffers.push({ uri, byteLength: bytes.length }) - 1;
    gltf.bufferViews.push({ buffer, byteLength: bytes.length });
    const count = numbers.length / (Number(type.at(-1)) || 1);
    const componentType = Type === Float32Array ? 5126 : 5123;
    return gltf.accessors.push({ bufferView: buffer, type, count, componentType }) - 1;
  };
  const addPositions = (numbers, min, max) => {
    const index = add('VEC3', numbers);
    Object.assign(gltf.accessors[index], { min, max });
    return index;
  };
  const corners = [-0.3, -0.3, 0, 0.3, -0.3, 0, 0.3, 0.3, 0, -0.3, 0.3, 0];
  const rise = [0, 0.6, 0];
  const square = {
    attributes: {
      POSITION: addPositions(corners, [-0.3, -0.3, 0], [0.3, 0.3, 0]),
      TEXCOORD_0: add('VEC2', [0, 1, 1, 1, 1, 0, 0, 0]),
    },
    indices: add('SCALAR', [0, 1, 2, 0, 2, 3], Uint16Array),
  };
  const unlit = (name, baseColorFactor) => ({
    name,
    pbrMetallicRoughness: { baseColorFactor },
    extensions: { KHR_materials_unlit: {} },
  });
  const times = add('SCALAR', [0, 1]);
  const pointer = '/materials/0/pbrMetallicRoughness/baseColorFactor';
  const left = {
    ...square,
    material: 0,
    targets: [{ POSITION: addPositions(Array(4).fill(rise).flat(), rise, rise) }],
    extensions: { KHR_materials_variants: { mappings: [{ material: 2, variants: [0] }] } },
  };
  Object.assign(gltf, {
    extensionsUsed: ['KHR_materials_unlit', 'KHR_materials_variants', 'KHR_animation_pointer'],
    extensions: { KHR_materials_variants: { variants: [{ name: 'night' }] } },
    scenes: [{ nodes: [0] }],
    nodes: [
      { name: 'Rig', children: [1, 2] },
      { name: 'Left', mesh: 0, translation: [-0.5, 0, 0] },
      { name: 'Right', mesh: 1, translation: [0.5, 0, 0] },
    ],
    meshes: [
      { primitives: [left], extras: { targetNames: ['rise'] } },
      { primitives: [{ ...square, material: 1 }] },
    ],
    materials: [
      unlit('Red', [1, 0, 0, 1]),
      unlit('Green', [0, 1, 0, 1]),
      unlit('Blue', [0, 0, 1, 1]),
    ],
    animations: [
      {
        name: 'fall',
        samplers: [
          { input: times, output: add('VEC3', [-0.5, 0, 0, -0.5, -0.6, 0]) },
          { input: times, output: add('VEC4', [1, 0, 0, 1, 0, 0, 0, 1]) },
        ],
        channels: [
          { sampler: 0, target: { node: 1, path: 'translation' } },
          {
            sampler: 1,
            target: { path: 'pointer', extensions: { KHR_animation_pointer: { pointer } } },
          },
        ],
      },
    ],
  });
  edit(gltf, add);
  return URL.createObjectURL(new Blob([JSON.stringify(gltf)]));
}
