import { type Material, WebGLRenderer } from 'three';
import { TaosError } from '../../base/errors.js';
import type { Device } from '../../gpu/resource-scope.js';
import { SharedCanvas } from './shared-canvas.js';

const ATTRIBUTES: WebGLContextAttributes = { antialias: true, powerPreference: 'high-performance' };
/** Without one of these, an environment cannot be prefiltered. */
const FLOAT_TARGETS = ['EXT_color_buffer_float', 'EXT_color_buffer_half_float'];
const POLL_MILLISECONDS = 2;

/** What three keeps of a material, and leaves out of its types. */
interface Compiled {
  currentProgram?: { isReady(): boolean };
}

/** The page's one WebGL context. */
export class Context implements Device {
  readonly renderer: WebGLRenderer;
  readonly canvas: SharedCanvas;
  readonly lossListeners = new Set<() => void>();
  /** What the driver said of the last shader that it refused. */
  shaderError?: string;
  readonly #kept = new Map<string, unknown>();

  constructor(
    canvas: HTMLCanvasElement,
    readonly gl: WebGL2RenderingContext,
  ) {
    // Before three's own listener, which would ask for this context back.
    canvas.addEventListener('webglcontextlost', (event) => {
      event.stopImmediatePropagation();
      [...this.lossListeners].forEach((listener) => listener());
    });
    const renderer = (this.renderer = new WebGLRenderer({ canvas, context: gl }));
    this.canvas = new SharedCanvas(renderer);
    renderer.setClearAlpha(0);
    renderer.localClippingEnabled = true;
    renderer.shadowMap.enabled = true;
    renderer.shadowMap.autoUpdate = renderer.info.autoReset = false;
    renderer.debug.onShaderError = (_, program, ...shaders) => {
      const logs = shaders.map((shader) => gl.getShaderInfoLog(shader));
      this.shaderError = [gl.getProgramInfoLog(program), ...logs].join(' ').trim();
    };
  }

  get lost(): boolean {
    return this.gl.isContextLost();
  }

  keep<Value>(key: string, create: () => Value): Value {
    if (!this.#kept.has(key)) this.#kept.set(key, create());
    return this.#kept.get(key) as Value;
  }

  /** Resolves when the driver's threads have compiled their shaders. three's own wait throws if one is disposed of. */
  async compiled(materials: Iterable<Material>): Promise<void> {
    for (const material of materials) {
      const { properties } = this.renderer;
      const isBusy = (): boolean =>
        properties.has(material) &&
        (properties.get(material) as Compiled).currentProgram?.isReady() === false;
      while (!this.lost && isBusy())
        await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
    }
  }

  /** Asking waits for the GPU, so do it only after a large allocation. */
  checkMemory(what: string): void {
    if (this.gl.getError() === this.gl.NO_ERROR || this.lost) return;
    throw new TaosError('out-of-memory', `The GPU has no room for ${what}.`);
  }
}

let shared: Context | undefined;

/** A lost context is not restored, but replaced. */
export function sharedContext(): Context {
  if (shared && !shared.lost) return shared;
  const canvas = document.createElement('canvas');
  canvas.width = canvas.height = 1;
  const gl = canvas.getContext('webgl2', ATTRIBUTES);
  if (!gl || !FLOAT_TARGETS.some((name) => gl.getExtension(name))) {
    const reason = gl ? 'cannot draw to floating-point textures' : 'is missing or turned off';
    throw new TaosError('webgl-unavailable', `WebGL 2 ${reason} in this browser.`);
  }
  return (shared = new Context(canvas, gl));
}
