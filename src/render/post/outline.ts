import maskShader from '../../../shaders/post/outline-mask.wgsl';
import outlineShader from '../../../shaders/post/outline.wgsl';
import { attachment, drawFullscreen, readerOf } from '../../gpu/fullscreen.js';
import type { Pipeline } from '../../gpu/pipelines.js';
import { OUTLINED } from '../gpu-scene/instance-table.js';
import { MeshPass, type Technique } from '../raster/mesh-pass.js';
import type { Frame } from '../frame.js';
import type { Pass } from '../pass.js';
import type { Pending } from '../pending.js';
import type { Inputs } from '../resources.js';
import { BLENDED_TARGETS } from '../targets.js';
import { viewLayout } from '../view.js';

type In = Inputs<'color', 'culling'>;

const FORMAT = 'r8unorm';

const MARKING: Technique = {
  shader: maskShader,
  fragment: 'markOutlined',
  targets: [{ format: FORMAT }],
  cullMode: 'none',
  shapeOnly: true,
  onlyFlagged: OUTLINED,
};

/** A line around the silhouette of outlined nodes. It shows through whatever hides them. */
export default class Outline implements Pass<In> {
  readonly #marker = new MeshPass();
  readonly #color: GPUBuffer;
  readonly #colorGroup: GPUBindGroup;
  #pipeline!: Pipeline;

  constructor({ gpu }: Frame) {
    this.#color = gpu.uniformBuffer(16);
    this.#colorGroup = gpu.bindGroup(gpu.layout(['uniform']), [this.#color]);
  }

  plan(frame: Frame, { culling }: In, pending: Pending): void {
    const { gpu, gpuScene } = frame;
    this.#marker.plan(frame, pending, gpuScene.draws, MARKING, culling);
    this.#pipeline = pending.pipeline(
      gpu.pipelines.render({
        shader: outlineShader,
        fragment: 'drawOutline',
        targets: BLENDED_TARGETS,
        layouts: [viewLayout(gpu), gpu.layout(['texture', 'sampler']), gpu.layout(['uniform'])],
      }),
    );
  }

  draw(frame: Frame, { color }: In): void {
    const { gpu, encoder, output, settings, targets, view } = frame;
    gpu.device.queue.writeBuffer(this.#color, 0, new Float32Array(settings.outlineColor));
    const marked = targets.get('outlined', FORMAT).view;
    this.#marker.draw(frame, { label: 'outlined', colorAttachments: [attachment(marked)] });
    const groups = [view.bindGroup, readerOf(gpu, marked), this.#colorGroup];
    drawFullscreen(encoder, color.pass('outline'), this.#pipeline, groups, output.height);
  }

  destroy(): void {
    this.#color.destroy();
  }
}
