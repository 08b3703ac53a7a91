import type { Gpu } from '../../../gpu/gpu.js';
import { runKernel } from '../../../gpu/kernel.js';
import { RenderTexture } from '../../../gpu/render-texture.js';
import type { Frame } from '../../frame.js';
import type { Film } from './film.js';
import type { PhotographKernels } from './kernels.js';

/** As in shaders/tracing/photograph/denoise.wgsl. */
const Task = { POOL_VARIANCE: 0, FILTER_LIGHT: 1, FILTER_AND_MODULATE: 2, FILTER_PICTURE: 3 };

/** Together they reach less far than a capture's tiles overlap. */
const ROUNDS = [
  { gap: 1, tolerance: 1, task: Task.POOL_VARIANCE },
  { gap: 1, tolerance: 1.2, task: Task.FILTER_LIGHT },
  { gap: 2, tolerance: 1.2, task: Task.FILTER_LIGHT },
  { gap: 4, tolerance: 1, task: Task.FILTER_LIGHT },
  { gap: 8, tolerance: 1, task: Task.FILTER_AND_MODULATE },
  { gap: 1, tolerance: 1, task: Task.FILTER_PICTURE },
  { gap: 2, tolerance: 1, task: Task.FILTER_PICTURE },
];

/** Makes a clean picture of a film, in as many frames as the GPU needs. */
export class Denoiser {
  readonly guides: RenderTexture;
  /** Each round reads the first and writes the second, and then they swap. */
  readonly #prints: RenderTexture[];
  readonly #uniforms: GPUBuffer[];
  /** The next round, or -1 until a film is developed. */
  #round = -1;

  constructor(
    private readonly gpu: Gpu,
    private readonly film: Film,
  ) {
    const { width, height } = film;
    const usage = GPUTextureUsage.STORAGE_BINDING;
    const shape = { format: 'rgba32uint', width, height, usage } as const;
    this.guides = new RenderTexture(gpu, 'guides', shape);
    this.#prints = [0, 1].map(() => new RenderTexture(gpu, 'print', shape));
    this.#uniforms = ROUNDS.map(({ gap, tolerance, task }) => {
      const words = Uint32Array.of(gap, 0, task);
      new Float32Array(words.buffer)[1] = tolerance;
      const uniform = gpu.uniformBuffer(words.byteLength);
      gpu.device.queue.writeBuffer(uniform, 0, words);
      return uniform;
    });
  }

  get bytes(): number {
    return 3 * this.guides.bytes;
  }

  /** Holds from when `advance` returns true until it is next called. */
  get print(): GPUTextureView {
    return this.#prints[0].view;
  }

  /** Records at most so many rounds. Returns true once the last is among them. */
  advance(frame: Frame, kernels: PhotographKernels, rounds: number): boolean {
    const { denoise } = kernels;
    if (this.#round < 0) {
      this.film.develop(frame, kernels, [this.print, this.guides.view]);
      this.#round = 0;
    }
    for (const uniform of this.#uniforms.slice(this.#round, this.#round + rounds)) {
      const resources = [uniform, this.guides.view, ...this.#prints.map(({ view }) => view)];
      const group = this.gpu.bindGroup(denoise.layouts[0], resources);
      runKernel(frame.encoder, denoise, [group], this.film);
      this.#prints.reverse();
      this.#round++;
    }
    if (this.#round === ROUNDS.length) this.#round = -1;
    return this.#round < 0;
  }

  destroy(): void {
    for (const part of [this.guides, ...this.#prints, ...this.#uniforms]) part.destroy();
  }
}
