// How each viewer is put on a page: default settings, but for adaptive resolution.
import { join } from 'node:path';
import { ROOT } from '../scripts/paths.mjs';

export const MODEL_VIEWER_FOLDER = 'node_modules/@google/model-viewer/dist';
export const BABYLON_FOLDER = 'bench/node_modules/@babylonjs/viewer/dist';
export const THREE_FOLDER = 'bench/node_modules/three-meshlets';

/** Everything served under /code/ counts towards a viewer's bytes. */
export function codeFolders(dist, baseline) {
  return {
    '/code/taos/': dist,
    ...(baseline && { '/code/baseline/': baseline }),
    '/code/model-viewer/': join(ROOT, MODEL_VIEWER_FOLDER),
    '/code/babylon/': join(ROOT, BABYLON_FOLDER),
    '/code/three/': join(ROOT, THREE_FOLDER),
    '/code/page/': join(ROOT, 'bench/page'),
  };
}

function likeModelViewer(tag, script) {
  return {
    tag,
    script,
    setup: `customElements.get('${tag}').minimumRenderScale = 1;`,
    attributes: ({ src, moving, clip, camera }) => ({
      src,
      'camera-controls': '',
      'interaction-prompt': 'none',
      ...(moving && { 'auto-rotate': '', 'auto-rotate-delay': 0, 'rotation-per-second': '0.5rad' }),
      ...(camera && {
        'camera-target': camera.target,
        'camera-orbit': camera.orbit,
        'min-camera-orbit': 'auto auto 0m',
        'field-of-view': camera.fieldOfView,
        'max-field-of-view': camera.fieldOfView,
      }),
      ...(clip && { autoplay: '', 'animation-name': clip.name }),
    }),
  };
}

/** Babylon never draws at less than one pixel for each CSS pixel, so it needs no setting. */
function babylon(script) {
  return {
    tag: 'babylon-viewer',
    script,
    attributes: ({ src, moving, clip }) => ({
      source: src,
      ...(moving && {
        'camera-auto-orbit': '',
        'camera-auto-orbit-delay': 0,
        'camera-auto-orbit-speed': 0.5,
      }),
      ...(clip && { 'animation-auto-play': '', 'selected-animation': clip.index }),
    }),
  };
}

function threeMeshlets(more) {
  return {
    tag: 'canvas',
    script: '/code/page/three-meshlets.js',
    imports: {
      three: '/code/three/build/three.webgpu.js',
      'three/webgpu': '/code/three/build/three.webgpu.js',
      'three/tsl': '/code/three/build/three.tsl.js',
      'three/addons/': '/code/three/examples/jsm/',
    },
    attributes: ({ src, moving, camera }) => ({
      'data-src': src,
      ...(moving && { 'data-radians-per-second': 0.5 }),
      ...(camera && {
        'data-target': camera.target,
        'data-orbit': camera.orbit,
        'data-field-of-view': camera.fieldOfView,
      }),
      ...more,
    }),
  };
}

function floor(more) {
  return {
    tag: 'canvas',
    script: '/code/page/floor.js',
    attributes: ({ src, moving }) => ({
      'data-src': src,
      ...(moving && { 'data-moving': '' }),
      ...more,
    }),
  };
}

const taos = { ...likeModelViewer('taos-model', '/code/taos/taos.js'), backend: 'webgpu' };

export const TAOS_VIEWERS = {
  taos,
  // As Apple, Intel, AMD and phones run it, on whatever GPU this is.
  'taos-standard': {
    ...taos,
    setup: `${taos.setup} Object.defineProperty(GPUDevice.prototype, 'adapterInfo', { value: { vendor: 'any' } });`,
  },
  // As a visitor without WebGPU gets it.
  'taos-webgl': { ...taos, backend: 'webgl' },
};

/** The name of the viewer that shows the same page with the build that is compared against. */
export const baselineOf = (name) => name.replace('taos', 'baseline');

export const VIEWERS = {
  ...TAOS_VIEWERS,
  ...Object.fromEntries(
    Object.entries(TAOS_VIEWERS).map(([name, viewer]) => [
      baselineOf(name),
      { ...viewer, script: '/code/baseline/taos.js' },
    ]),
  ),
  'model-viewer': likeModelViewer('model-viewer', '/code/model-viewer/model-viewer.min.js'),
  babylon: babylon('/code/babylon/babylon-viewer.esm.min.js'),
  'babylon-lite': babylon('/code/babylon/babylon-viewer-lite.esm.min.js'),
  'three-meshlets': threeMeshlets(),
  // Each region of a mesh chooses its own level of detail, where by default the whole mesh does.
  'three-meshlets-dag': threeMeshlets({ 'data-dag': '' }),
  floor: floor(),
  'floor-copy': floor({ 'data-copy': '' }),
};

export const ELEMENT_PEERS = ['model-viewer', 'babylon', 'babylon-lite'];
export const MESHLET_PEERS = ['three-meshlets', 'three-meshlets-dag'];
export const PEERS = [...ELEMENT_PEERS, ...MESHLET_PEERS];

/**
 * `scene` is `{ src, moving, clip, camera, grid, attributes, script }`. `grid` is `[columns, rows]`
 * of elements, and `script` a file in `page/`.
 */
export function pageFor(viewer, scene) {
  const { tag, script, imports, setup = '', attributes } = VIEWERS[viewer];
  const [columns, rows] = scene.grid ?? [1, 1];
  const all = { ...attributes(scene), ...(tag === taos.tag && scene.attributes) };
  const markup = Object.entries(all).map(([name, value]) => `${name}="${value}"`);
  return `<!doctype html>
<style>
  body { margin: 0; overflow: hidden; background: #fff; }
  .viewer { float: left; width: calc(100vw / ${columns}); height: calc(100vh / ${rows}); }
</style>
${imports ? `<script type="importmap">${JSON.stringify({ imports })}</script>` : ''}
<script type="module" src="${script}"></script>
<script type="module">${setup}</script>
${scene.script ? `<script type="module" src="/code/page/${scene.script}"></script>` : ''}
${`<${tag} class="viewer" ${markup.join(' ')}></${tag}>`.repeat(columns * rows)}`;
}
