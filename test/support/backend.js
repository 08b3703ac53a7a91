// For tests in the browser, which run under WebGPU, or under WebGL with TAOS_BACKEND=webgl.
import { recordWebGl } from './webgl.js';

export const BACKEND = globalThis.TAOS_BACKEND ?? 'webgpu';

const webgpu = BACKEND === 'webgpu' && (await import('./gpu.js'));
if (!webgpu) recordWebGl();

/** Call inside `describe`: each test then fails on any validation, WebGL or shader error. */
export function failOnGpuErrors() {
  if (webgpu) return webgpu.failOnGpuErrors();
  afterEach(() => {
    const [first] = window.webgl.takeErrors();
    if (first) throw new Error(first);
  });
}

/** Loses the page's device or context, and resolves when the elements have heard. */
export async function loseGpu() {
  if (!webgpu) return window.webgl.lose();
  const device = await webgpu.watchedDevice();
  device.destroy();
  await device.lost;
}

/** After a loss, has errors on the next device noticed too. */
export const watchNextGpu = async () => webgpu && webgpu.watchedDevice();

/** Refuses any new device or context until the result is called. */
export function refuseGpu() {
  if (webgpu) {
    navigator.gpu.requestAdapter = async () => null;
    return () => delete navigator.gpu.requestAdapter;
  }
  const undo = [HTMLCanvasElement, OffscreenCanvas].map(({ prototype }) => {
    const { getContext } = prototype;
    prototype.getContext = function (kind, options) {
      return kind === 'webgl2' ? null : getContext.call(this, kind, options);
    };
    return () => (prototype.getContext = getContext);
  });
  return () => undo.forEach((each) => each());
}

/** `it`, for what docs/backends.md says that WebGL lacks. test/render/webgl/ tests what it does instead. */
export const withWebGpu = (title, test) => void (webgpu && it(title, test));
