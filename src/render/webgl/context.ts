import { WebGLRenderer } from 'three';
import { TaosError } from '../../base/errors.js';
import type { Device } from '../../gpu/resource-scope.js';

const ATTRIBUTES: WebGLContextAttributes = { antialias: true, powerPreference: 'high-performance' };
/** Without one of these, an environment cannot be prefiltered. */
const FLOAT_TARGETS = ['EXT_color_buffer_float', 'EXT_color_buffer_half_float'];
const POLL_MILLISECONDS = 2;

/** The page's one WebGL context. Each view is drawn in a corner of its canvas, and copied out. */
export class Context implements Device {
  readonly renderer: WebGLRenderer;
  readonly lossListeners = new Set<() => void>();
  /** What the driver said of the last shader that it refused. */
  shaderError?: string;
  readonly #kept = new Map<string, unknown>();
  readonly #sizes = new Map<object, [number, number]>();

  constructor(
    readonly canvas: HTMLCanvasElement,
    readonly gl: WebGL2RenderingContext,
  ) {
    // Before three's own listener, which would ask for this context back.
    canvas.addEventListener('webglcontextlost', (event) => {
      event.stopImmediatePropagation();
      [...this.lossListeners].forEach((listener) => listener());
    });
    const renderer = (this.renderer = new WebGLRenderer({ canvas, context: gl }));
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

  /** The longest side of a picture that can be drawn in one piece. */
  get maxSize(): number {
    return this.keep('max size', () => this.gl.getParameter(this.gl.MAX_RENDERBUFFER_SIZE));
  }

  keep<Value>(key: string, create: () => Value): Value {
    if (!this.#kept.has(key)) this.#kept.set(key, create());
    return this.#kept.get(key) as Value;
  }

  /** The canvas stays as large as the largest view, since resizing it is slow. */
  reserve(view: object, width: number, height: number): void {
    const last = this.#sizes.get(view);
    if (last?.[0] === width && last[1] === height) return;
    this.#sizes.set(view, [width, height]);
    this.#fit();
  }

  unreserve(view: object): void {
    if (this.#sizes.delete(view)) this.#fit();
  }

  /** Stretches the picture in the bottom left corner over the whole of another canvas. */
  copyTo(to: CanvasRenderingContext2D, width: number, height: number): void {
    const { canvas } = this;
    to.globalCompositeOperation = 'copy';
    to.drawImage(
      canvas,
      0,
      canvas.height - height,
      width,
      height,
      0,
      0,
      to.canvas.width,
      to.canvas.height,
    );
  }

  /** Resolves when every shader has been compiled, which the driver may do on other threads. */
  async compiled(): Promise<void> {
    const isReady = (program: object): boolean => (program as { isReady(): boolean }).isReady();
    while (!this.lost && !this.renderer.info.programs!.every(isReady)) {
      await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
    }
  }

  /** Asking waits for the GPU, so do it only after a large allocation. */
  checkMemory(what: string): void {
    if (this.gl.getError() === this.gl.NO_ERROR || this.lost) return;
    throw new TaosError('out-of-memory', `The GPU has no room for ${what}.`);
  }

  #fit(): void {
    const sizes = [...this.#sizes.values()];
    const [width, height] = [0, 1].map((i) => Math.max(1, ...sizes.map((size) => size[i])));
    const { canvas } = this;
    if (width !== canvas.width || height !== canvas.height) {
      this.renderer.setSize(width, height, false);
    }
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
