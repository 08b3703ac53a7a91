import { mat4 } from 'gl-matrix';
import shader from '../../../shaders/post/taa.wgsl';
import { identityMatrix } from '../../base/vectors.js';
import { BindGroupCache } from '../../gpu/bind-group-cache.js';
import type { Frame } from '../frame.js';
import type { Pass } from '../pass.js';
import type { Pending } from '../pending.js';
import type { Inputs } from '../resources.js';
import { MOTION_FORMAT } from '../targets.js';
import { Resolve, type ResolveInputs } from './resolve.js';
import { hasThinLayer } from './thin-parts.js';

type In = ResolveInputs & Inputs<'thinLayer', 'motion'>;

/** A moving frame's least share in the picture. Less is smoother, but slower to follow highlights. */
const LEAST_SHARE = 0.14;

/** Resolves a moving frame by blending it with the history, moved to where its surfaces now are. */
export default class Taa implements Pass<In> {
  readonly #resolve: Resolve;
  readonly #groups: BindGroupCache;
  /** As `Motion` in the shader. */
  readonly #uniform = new Float32Array(20);
  readonly #buffer: GPUBuffer;
  readonly #blank: GPUTextureView;
  readonly #reprojection = identityMatrix();

  constructor({ gpu }: Frame) {
    this.#resolve = new Resolve(gpu);
    this.#groups = new BindGroupCache(
      gpu,
      gpu.layout(['uniform', 'storage', 'storage', 'uint', 'uint']),
    );
    this.#blank = gpu.blankView(MOTION_FORMAT);
    this.#buffer = gpu.uniformBuffer(this.#uniform.byteLength);
  }

  plan(frame: Frame, inputs: In, pending: Pending): void {
    this.#resolve.plan(frame, inputs, pending, shader, this.#groups.layout);
  }

  skips(frame: Frame, { history }: In): boolean {
    return !hasThinLayer(frame, history);
  }

  draw(frame: Frame, inputs: In): void {
    const { view, gpu } = frame;
    const { history, thinLayer, motion } = inputs;
    const vectors = motion?.viewAt(0);
    mat4.invert(this.#reprojection, view.viewProjection);
    mat4.multiply(this.#reprojection, history.viewProjection, this.#reprojection);
    this.#uniform.set(this.#reprojection);
    this.#uniform[16] = view.jitter[0];
    this.#uniform[17] = -view.jitter[1];
    this.#uniform[18] = Number(vectors !== undefined);
    gpu.device.queue.writeBuffer(this.#buffer, 0, this.#uniform);
    const group = this.#groups.of(
      this.#buffer,
      thinLayer.marks,
      thinLayer.sums,
      vectors ?? this.#blank,
      motion?.viewAt(1) ?? this.#blank,
    );
    // The first frames after a cut all count alike.
    const { wasStill, lastShare } = history;
    const share = wasStill ? LEAST_SHARE : Math.max(lastShare / (1 + lastShare), LEAST_SHARE);
    this.#resolve.draw(frame, inputs, share, 1, group);
  }

  destroy(): void {
    this.#resolve.destroy();
    this.#buffer.destroy();
  }
}
