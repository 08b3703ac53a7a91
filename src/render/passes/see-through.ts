import { downsamplePipeline } from '../../gpu/fullscreen.js';
import { type Draw, isGlass } from '../draws/draw.js';
import { MeshPass } from '../draws/mesh-pass.js';
import { distanceOf } from '../draws/order.js';
import type { Frame, Pass } from '../frame.js';
import type { Pending } from '../pending.js';
import { COLOR_FORMAT } from '../targets.js';
import { captureBackdrop } from './backdrop.js';
import { forwardTechnique } from './forward.js';

const isGlassDraw = ({ variant }: Draw): boolean => isGlass(variant.structure);
const farthestFirst = (a: Draw, b: Draw): number => b.distance - a.distance;

export function sortBackToFront(draws: Draw[], frame: Frame): void {
  for (const draw of draws) draw.distance = distanceOf(draw, frame);
  draws.sort(farthestFirst);
}

/** Blended and glass surfaces, sorted by the centres of their bounds. */
export default class SeeThrough implements Pass {
  readonly #meshes = new MeshPass();

  plan(frame: Frame, pending: Pending): void {
    const draws = [...frame.content.seeThrough];
    this.#meshes.plan(frame, pending, draws, (variant) => forwardTechnique(frame, variant));
    pending.pipeline(downsamplePipeline(frame.gpu, COLOR_FORMAT));
  }

  draw(frame: Frame): void {
    const { draws } = this.#meshes;
    sortBackToFront(draws, frame);
    // Blended surfaces behind the farthest glass are part of what glass shows.
    const firstGlass = draws.findIndex(isGlassDraw);
    if (firstGlass !== 0) this.#drawRange(frame, 0, firstGlass < 0 ? draws.length : firstGlass);
    if (firstGlass >= 0) this.#drawRange(frame, firstGlass, draws.length, captureBackdrop(frame));
  }

  #drawRange(frame: Frame, start: number, end: number, backdrop?: GPUTextureView): void {
    const pass = frame.encoder.beginRenderPass(frame.targets.shadedPass('see-through', 'write'));
    pass.setBindGroup(3, frame.lighting.bindGroup(backdrop));
    this.#meshes.record(frame, pass, frame.view, start, end);
    pass.end();
  }
}
