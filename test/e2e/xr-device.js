// An AR device for a test page, as `window.device`: iwer, in a room of boxes with known places.
// iwer is a headset. For a phone, what it lacks is added here as the specifications describe it.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT } from '../../scripts/paths.mjs';

const LIBRARIES = ['iwer/build/iwer.min.js', '@iwer/sem/build/iwer-sem.min.js'].map((file) =>
  readFileSync(join(ROOT, 'node_modules', file), 'utf8'),
);

/** Each box's least and greatest corner. The visitor starts at x = z = 0, facing -Z. */
const ROOM = {
  FLOOR: [-4, -0.1, -4, 4, 0, 4],
  WALL_FACE: [-4, 0, -3.1, 4, 3, -3],
  INNER_WALL_FACE: [2.5, 0, -4, 2.6, 3, 4],
  TABLE: [-2, 0, -2.4, -0.8, 0.6, -1.2],
};

/* global IWER, IWER_SEM, device */

/** Runs in the page. */
function installHeadset(room, { phone, features, stereo }) {
  const xr = new IWER.XRDevice(
    {
      ...IWER.metaQuest3,
      supportedFeatures: ['viewer', 'local', ...features],
      ...(phone && { controllerConfig: undefined, interactionMode: 'screen-space' }),
      userAgent: phone ? 'Mozilla/5.0 (Linux; Android 15) Chrome/140 Mobile' : navigator.userAgent,
    },
    { fovy: Math.PI / 3, ipd: stereo ? 0.064 : 0, stereoEnabled: !!stereo },
  );
  xr.installRuntime({ forceInstall: true });
  xr.installSEM(IWER_SEM.SyntheticEnvironmentModule);
  xr.sem.boundingBoxesVisible = true;
  xr.sem.loadEnvironment({
    spatialEntities: Object.entries(room).map(([label, [x, y, z, ...far]]) => ({
      uuid: label,
      semanticLabel_META: label,
      locatable_META: { position: { x, y, z }, orientation: { x: 0, y: 0, z: 0, w: 1 } },
      bounded3D_META: {
        offset: { x: 0, y: 0, z: 0 },
        extent: { width: far[0] - x, height: far[1] - y, depth: far[2] - z },
      },
    })),
  });

  // Drawing the room in software is slow, so only pictures get it. Hit tests need its matrices.
  const drawRoom = xr.sem.render.bind(xr.sem);
  xr.sem.render = () => {};
  xr.sem.scene.updateMatrixWorld();

  const { requestSession } = navigator.xr;
  navigator.xr.requestSession = async function (mode, options) {
    device.requests.push({ activated: navigator.userActivation.isActive, options });
    if (device.refusal) throw new DOMException('No.', device.refusal);
    const session = await requestSession.call(this, mode, options);
    // iwer tilts `local` with the head, but it has to be upright.
    const { requestReferenceSpace } = session;
    session.requestReferenceSpace = (type) =>
      type === 'local'
        ? Promise.resolve(new IWER.XRReferenceSpace(type, xr[IWER.P_DEVICE].globalSpace))
        : requestReferenceSpace.call(session, type);
    device.equip?.(session, options);
    return (device.session = session);
  };

  window.device = {
    xr,
    requests: [],
    /** Puts the eye or a controller at `from`, facing `to`. */
    aim(from, to, what = xr) {
      const [x, y, z] = to.map((value, axis) => value - from[axis]);
      const turn = IWER.lookRotation({ x, y, z });
      what.position.set(...from);
      what.quaternion.set(turn.x, turn.y, turn.z, turn.w);
    },
    /** Resolves inside a frame, after the page has drawn it. */
    async frames(count = 1) {
      while (count--) await new Promise((done) => device.session.requestAnimationFrame(done));
    },
    /** The layer's RGBA bytes in the next frame, bottom row first. */
    async pixels() {
      await device.frames();
      return device.read();
    },
    /** Gets the screen ready for a screenshot. */
    async display() {
      const pixels = await device.pixels();
      device.session.renderState.baseLayer.show?.(pixels);
      drawRoom();
    },
    read() {
      const layer = device.session.renderState.baseLayer;
      const { framebufferWidth: width, framebufferHeight: height, gl = layer.context } = layer;
      const data = new Uint8ClampedArray(4 * width * height);
      const bound = gl.getParameter(gl.READ_FRAMEBUFFER_BINDING);
      gl.bindFramebuffer(gl.READ_FRAMEBUFFER, layer.framebuffer);
      gl.readPixels(0, 0, width, height, gl.RGBA, gl.UNSIGNED_BYTE, data);
      gl.bindFramebuffer(gl.READ_FRAMEBUFFER, bound);
      return { width, height, data };
    },
  };
}

/** Runs in the page. A layer with a framebuffer of its own, which is shown on a 2D canvas. */
function addOpaqueFramebuffer() {
  window.XRWebGLLayer = class extends IWER.XRWebGLLayer {
    #framebuffer;

    constructor(session, gl, { stencil } = {}) {
      const canvas = document.createElement('canvas');
      const nothing = () => [];
      const calls = ['getParameter', 'clearColor', 'clearDepth', 'clearStencil', 'clear'];
      super(session, {
        canvas,
        drawingBufferWidth: innerWidth,
        drawingBufferHeight: innerHeight,
        ...Object.fromEntries(calls.map((name) => [name, nothing])),
      });
      this.gl = gl;
      const bound = gl.getParameter(gl.FRAMEBUFFER_BINDING);
      gl.bindFramebuffer(gl.FRAMEBUFFER, (this.#framebuffer = gl.createFramebuffer()));
      for (const [attachment, format] of [
        [gl.COLOR_ATTACHMENT0, gl.RGBA8],
        stencil
          ? [gl.DEPTH_STENCIL_ATTACHMENT, gl.DEPTH24_STENCIL8]
          : [gl.DEPTH_ATTACHMENT, gl.DEPTH_COMPONENT24],
      ]) {
        const buffer = gl.createRenderbuffer();
        gl.bindRenderbuffer(gl.RENDERBUFFER, buffer);
        gl.renderbufferStorage(gl.RENDERBUFFER, format, innerWidth, innerHeight);
        gl.framebufferRenderbuffer(gl.FRAMEBUFFER, attachment, gl.RENDERBUFFER, buffer);
      }
      gl.bindFramebuffer(gl.FRAMEBUFFER, bound);
    }

    get framebuffer() {
      return this.#framebuffer;
    }

    show({ width, height, data }) {
      const straight = data.map((value, i) => (i % 4 < 3 ? (255 * value) / data[i | 3] : value));
      const { canvas } = this.context;
      canvas.style.transform = 'scaleY(-1)';
      canvas.getContext('2d').putImageData(new ImageData(straight, width, height), 0, 0);
    }
  };
}

/** Runs in the page. One off-centre view, fingers, the DOM overlay and light estimates. */
function addPhoneFeatures(lensShift) {
  const { xr } = device;
  const { P_DEVICE, P_SPACE, XRFrame, XRSpace } = IWER;
  const { globalSpace } = xr[P_DEVICE];
  const fingers = [];
  Object.defineProperty(xr, 'inputSources', { get: () => fingers });

  const { getViewerPose } = XRFrame.prototype;
  XRFrame.prototype.getViewerPose = function (space) {
    if (device.lost) return null;
    const { transform, views } = getViewerPose.call(this, space);
    views[0].projectionMatrix.set(lensShift, 8);
    return { transform, views: [views[0]] };
  };
  XRFrame.prototype.getLightEstimate = () => device.lightEstimate ?? null;
  XRFrame.prototype.getHitTestResultsForTransientInput = function () {
    return fingers.map((inputSource) => {
      const ray = this.getPose(inputSource.targetRaySpace, globalSpace).transform.matrix;
      const results = xr.sem.computeHitTestResults(ray).map((hit) => ({
        getPose: (base) => this.getPose(new XRSpace(globalSpace, hit), base),
      }));
      return { inputSource, results };
    });
  };

  device.equip = (session, { domOverlay: { root } }) => {
    const has = (feature) => session.enabledFeatures.includes(feature);
    const offer = (feature, value) => async () => {
      if (!has(feature)) throw new DOMException(feature, 'NotSupportedError');
      return value;
    };
    session.requestHitTestSourceForTransientInput = offer('hit-test', {});
    session.requestLightProbe = offer('light-estimation', { probeSpace: globalSpace });
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(`:popover-open {
      position: fixed !important; inset: 0 !important; margin: 0 !important;
      width: 100% !important; height: 100% !important; background: none !important;
      border: 0; padding: 0; color: inherit; }`);
    root.getRootNode().adoptedStyleSheets.push(sheet);
    root.popover = 'manual';
    root.showPopover();
    session.addEventListener('end', () => (root.popover = null));
    device.overlay = root;
  };

  const select = (type) =>
    device.session.dispatchEvent(Object.assign(new Event(type), { inputSource: fingers[0] }));

  /** Puts fingers at these pixels and lifts any others. Only the first raises events. */
  device.touch = async (...points) => {
    const first = fingers.length === 0;
    if (points.length === 0) select('selectend');
    fingers.length = Math.min(fingers.length, points.length);
    points.forEach(([x, y], i) => {
      fingers[i] ??= new IWER.XRInputSource(
        'none',
        'screen',
        ['generic-touchscreen'],
        new XRSpace(xr.viewerSpace),
      );
      const half = Math.tan(xr.fovy / 2);
      const turn = IWER.lookRotation({
        x: (((2 * x) / innerWidth - 1 + lensShift[0]) * half * innerWidth) / innerHeight,
        y: (1 - (2 * y) / innerHeight + lensShift[1]) * half,
        z: -1,
      });
      const { matrix } = new XRRigidTransform(undefined, turn);
      fingers[i].targetRaySpace[P_SPACE].offsetMatrix.set(matrix);
    });
    if (first) {
      const target = device.overlay.getRootNode().elementFromPoint(...points[0]);
      const options = { bubbles: true, composed: true, cancelable: true };
      if (target.dispatchEvent(new Event('beforexrselect', options))) select('selectstart');
    }
    await device.frames(2);
  };
}

/** How far a phone's lens is off the middle of its screen, in half widths and half heights. */
export const LENS_SHIFT = [0.03, -0.02];

/** Call it before the page is opened. */
export async function addXrDevice(page, { phone = true, stereo, features } = {}) {
  features ??= phone ? ['hit-test', 'dom-overlay', 'light-estimation'] : ['hit-test'];
  for (const library of LIBRARIES) await page.evaluateOnNewDocument(library);
  await page.evaluateOnNewDocument(installHeadset, ROOM, { phone, features, stereo });
  if (!phone) return;
  await page.evaluateOnNewDocument(addOpaqueFramebuffer);
  await page.evaluateOnNewDocument(addPhoneFeatures, LENS_SHIFT);
}
