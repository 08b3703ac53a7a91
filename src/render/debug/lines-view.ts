import shader from '../../../shaders/debug/strokes.wgsl';
import { BindGroupCache } from '../../gpu/bind-group-cache.js';
import type { Gpu } from '../../gpu/gpu.js';
import type { Pipeline } from '../../gpu/pipelines.js';
import { StorageTable } from '../../gpu/storage-table.js';
import type { DebugTargets, DebugView } from './debug-view.js';
import type { Frame } from '../frame.js';
import type { Pending } from '../pending.js';
import type { DebugViewName } from '../settings.js';
import { BLENDED_TARGETS } from '../targets.js';
import { viewLayout } from '../view.js';
import { Watch } from '../../base/watch.js';
import { DebugLines, STROKE_SIZE } from './debug-lines.js';
import type { ViewInputs } from './inputs.js';
import { LINE_COMPOSERS } from './line-composers.js';

/** A view that draws smooth lines over the shaded scene. */
export default class LinesView implements DebugView {
  readonly version = 0;
  readonly #strokes: StorageTable;
  readonly #groups: BindGroupCache;
  readonly #changes = new Watch();
  /** All rims go under all ink, so that strokes join without seams. */
  #pipelines: Pipeline[] = [];
  #count = 0;

  constructor(
    gpu: Gpu,
    _inputs: ViewInputs,
    private readonly name: DebugViewName,
  ) {
    this.#strokes = new StorageTable(gpu, 'debug lines');
    this.#groups = new BindGroupCache(gpu, gpu.layout(['storage', 'unfiltered']));
  }

  get bytes(): number {
    return this.#strokes.bytes;
  }

  plan({ gpu }: Frame, pending: Pending): void {
    this.#changes.force();
    this.#pipelines = ['paintRim', 'paintInk'].map((fragment) =>
      pending.pipeline(
        gpu.pipelines.render({
          shader,
          vertex: 'placeStroke',
          fragment,
          targets: BLENDED_TARGETS,
          primitive: { topology: 'triangle-strip' },
          layouts: [viewLayout(gpu), this.#groups.layout],
        }),
      ),
    );
  }

  draw(frame: Frame, { color, depth }: DebugTargets): void {
    const { scene, gpuScene } = frame;
    const changes = this.#changes.see(scene.poseVersion).see(gpuScene.lights.version);
    if (changes.seeEach(gpuScene.origin).changed()) this.#recompose(frame);
    if (this.#count === 0) return;
    const pass = frame.encoder.beginRenderPass(color.pass('debug lines'));
    pass.setBindGroup(0, frame.view.bindGroup);
    pass.setBindGroup(1, this.#groups.of(this.#strokes.buffer, depth.view));
    for (const pipeline of this.#pipelines) {
      pass.setPipeline(pipeline.value!);
      pass.draw(4, this.#count);
    }
    pass.end();
  }

  destroy(): void {
    this.#strokes.destroy();
  }

  #recompose({ scene, gpuScene, warn }: Frame): void {
    const { origin, framedBounds, lightNodes } = gpuScene;
    const lines = new DebugLines(origin);
    LINE_COMPOSERS[this.name](lines, { scene, framedBounds, lightNodes, warn });
    const { strokes } = lines;
    this.#count = strokes.length / STROKE_SIZE;
    this.#strokes.reserve(strokes.length);
    this.#strokes.floats.set(strokes);
    this.#strokes.touch(0, strokes.length);
    this.#strokes.upload();
  }
}
