import { mat4 } from 'gl-matrix';
import blendShader from '../../../shaders/post/taa.wgsl';
import { identityMatrix } from '../../base/vectors.js';
import { BindGroupCache } from '../../gpu/bind-group-cache.js';
import type { ShaderSource } from '../../gpu/pipelines.js';
import type { Frame, Pass } from '../frame.js';
import type { Pending } from '../pending.js';
import { ThinParts } from './thin-parts.js';

/** A moving frame's least share in the picture. Less is smoother, but slower to follow highlights. */
const LEAST_SHARE = 0.14;

/** A value that changes more often than this is animated, or a video. */
const QUIET_FRAMES = 6;

/** Tells when a value changes after a quiet time. */
class Onset {
  #value = 0;
  #changedAt = -Infinity;

  of(value: number, frameNumber: number): boolean {
    if (value === this.#value) return false;
    const wasQuiet = frameNumber - this.#changedAt > QUIET_FRAMES;
    this.#value = value;
    this.#changedAt = frameNumber;
    return wasQuiet;
  }
}

/** What the resolve pass needs to blend a moving frame with the picture before it. */
export default class Temporal implements Pass {
  readonly shader = blendShader;
  readonly layout: GPUBindGroupLayout;
  /** Set by `draw`. */
  group!: GPUBindGroup;
  /** The next frame's share in the picture. */
  newShare = 1;

  readonly #thinParts: ThinParts;
  readonly #groups: BindGroupCache;
  readonly #uniform = new Float32Array(20);
  readonly #buffer: GPUBuffer;
  readonly #lastViewProjection = identityMatrix();
  readonly #reprojection = identityMatrix();
  readonly #materials = new Onset();
  readonly #lights = new Onset();
  readonly #environment = new Onset();
  #framesSeen = 0;

  constructor({ gpu }: Frame) {
    this.layout = gpu.layout(['uniform', 'storage', 'storage']);
    this.#groups = new BindGroupCache(gpu, this.layout);
    this.#buffer = gpu.uniformBuffer(this.#uniform.byteLength);
    this.#thinParts = new ThinParts(gpu);
  }

  get bytes(): number {
    return this.#thinParts.bytes;
  }

  isReadyFor(pixels: number): boolean {
    return this.#framesSeen > 0 && this.#thinParts.isReadyFor(pixels);
  }

  /** What there is to compile depends on the tone mapper, which the resolve pass chooses. */
  plan(): void {}

  planWith(toneMapper: ShaderSource, pending: Pending): void {
    this.#thinParts.plan(pending, toneMapper);
  }

  draw(frame: Frame): void {
    const { view, gpu } = frame;
    mat4.invert(this.#reprojection, view.viewProjection);
    mat4.multiply(this.#reprojection, this.#lastViewProjection, this.#reprojection);
    this.#uniform.set(this.#reprojection);
    this.#uniform[16] = view.jitter[0];
    this.#uniform[17] = -view.jitter[1];
    gpu.device.queue.writeBuffer(this.#buffer, 0, this.#uniform);
    const thinParts = this.#thinParts;
    if (this.#isRecolored(frame)) thinParts.forget();
    thinParts.draw(frame);
    this.group = this.#groups.of(this.#buffer, thinParts.marks!, thinParts.sums!);
  }

  /** Hears of every frame that is resolved, and of the share that it had in its picture. */
  noteFrame({ view }: Frame, share: number): void {
    mat4.copy(this.#lastViewProjection, view.viewProjection);
    this.#framesSeen++;
    if (share === 1 && !view.still) this.#thinParts.forget();
    // The first frames after a cut all count alike.
    this.newShare = view.still ? LEAST_SHARE : Math.max(share / (1 + share), LEAST_SHARE);
  }

  release(): void {
    this.#thinParts.release();
  }

  destroy(): void {
    this.#thinParts.destroy();
    this.#buffer.destroy();
  }

  /** Remembered points keep the colour that they had. */
  #isRecolored({ gpuScene, lighting, scene }: Frame): boolean {
    const now = this.#framesSeen;
    const materials = this.#materials.of(gpuScene.materialVersion, now);
    const lights = this.#lights.of(lighting.lights.version, now);
    return this.#environment.of(scene.environmentIntensity, now) || materials || lights;
  }
}
