import { lazy } from '../base/lazy.js';
import { lateImageListeners } from '../gpu/streamed-image.js';
import type { Camera } from '../scene/camera.js';
import type { PipelineHint } from '../scene/model-data.js';
import type { Scene } from '../scene/scene.js';
import type {
  Backend,
  BackendClient,
  DebugInputs,
  DebugViewHandle,
  DebugViewName,
  FrameStatus,
  RenderStats,
} from './backend.js';
import type { ViewInputs } from './debug/inputs.js';
import { Renderer } from './renderer.js';

const lossListeners = new WeakMap<GPUDevice, Set<() => void>>();

/** A callback on `device.lost` cannot be removed and would keep its element alive; these can. */
function lossListenersOf(device: GPUDevice): Set<() => void> {
  const known = lossListeners.get(device);
  if (known) return known;
  const listeners = new Set<() => void>();
  lossListeners.set(device, listeners);
  void device.lost.then(() => [...listeners].forEach((listener) => listener()));
  return listeners;
}

export class WebGpuBackend implements Backend {
  readonly name = 'webgpu';
  readonly #renderer: Renderer;
  readonly #onLost: () => void;
  readonly #onChange: () => void;
  #context?: GPUCanvasContext;

  constructor(device: GPUDevice, client: BackendClient) {
    this.#onLost = () => client.onLost();
    this.#onChange = () => client.onChange();
    const renderer = (this.#renderer = new Renderer(device));
    renderer.settings = client.settings;
    renderer.onWarning = (warning) => client.onWarning(warning);
    renderer.onError = (error) => client.onError(error);
    renderer.onProgress = (progress) => client.onProgress(progress);
    renderer.onChange = this.#onChange;
    lateImageListeners.add(this.#onChange);
    lossListenersOf(device).add(this.#onLost);
  }

  get stats(): RenderStats {
    return this.#renderer.stats;
  }

  warm(hints: readonly PipelineHint[]): void {
    this.#renderer.warm(hints);
  }

  prepare(scene: Scene): Promise<void> {
    return this.#renderer.prepare(scene);
  }

  render(scene: Scene, camera: Camera, canvas: HTMLCanvasElement): FrameStatus {
    this.#context = canvas.getContext('webgpu')!;
    return this.#renderer.render(scene, camera, this.#context);
  }

  finish(): Promise<boolean> {
    return this.#renderer.finish();
  }

  capture(scene: Scene, camera: Camera, width: number, height: number): Promise<ImageData> {
    return this.#renderer.capture(scene, camera, width, height);
  }

  async createDebugView(name: DebugViewName, inputs: DebugInputs): Promise<DebugViewHandle> {
    const { openDebugView } = await lazy(() => import('./debug/views.js'));
    return openDebugView(this.#renderer, name, inputs as ViewInputs);
  }

  releaseTargets(): void {
    this.#renderer.releaseTargets();
  }

  destroy(): void {
    const renderer = this.#renderer;
    lossListenersOf(renderer.device).delete(this.#onLost);
    lateImageListeners.delete(this.#onChange);
    renderer.onChange = renderer.onWarning = renderer.onError = () => {};
    renderer.destroy();
    this.#context?.unconfigure();
  }
}
