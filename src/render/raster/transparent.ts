import solidShader from '../../../shaders/raster/solid-depth.wgsl';
import { downsamplePipeline } from '../../gpu/fullscreen.js';
import { SOLID_ALPHA } from '../../scene/material.js';
import { type Draw, isGlass, type Variant } from '../gpu-scene/draw.js';
import { MeshPass } from './mesh-pass.js';
import { distanceOf } from './order.js';
import type { Frame } from '../frame.js';
import type { Pass } from '../pass.js';
import type { Pending } from '../pending.js';
import type { Inputs } from '../resources.js';
import { COLOR_FORMAT, depthAttachment, depthState } from '../targets.js';
import { captureBackdrop } from './backdrop.js';
import { forwardTechnique } from './forward.js';

type In = Inputs<'lighting' | 'color' | 'depth'>;

const isGlassDraw = ({ variant }: Draw): boolean => isGlass(variant.structure);
const farthestFirst = (a: Draw, b: Draw): number => b.distance - a.distance;
const isBlendedSurface = ({ structure, topology }: Variant): boolean =>
  topology === 'triangles' && !isGlass(structure);
const hasTwoSides = (variant: Variant): boolean =>
  isBlendedSurface(variant) && variant.structure.doubleSided;
const mayBeSolid = ({ instances }: Draw): boolean =>
  instances[0].material.material.baseColor[3] >= SOLID_ALPHA;

export function sortBackToFront(draws: Draw[], frame: Frame): void {
  for (const draw of draws) draw.distance = distanceOf(draw, frame);
  draws.sort(farthestFirst);
}

/**
 * Blended and glass surfaces, sorted by the centres of their bounds. Within a mesh, solid texels hide
 * what is behind them, and back faces come before front faces.
 */
export default class Transparent implements Pass<In> {
  readonly #solids = new MeshPass();
  readonly #backs = new MeshPass();
  readonly #fronts = new MeshPass();
  #blended: Draw[] = [];

  plan(frame: Frame, { lighting }: In, pending: Pending): void {
    const draws = [...frame.gpuScene.transparent];
    this.#blended = draws.filter(({ variant }) => isBlendedSurface(variant));
    this.#solids.plan(frame, pending, this.#blended, {
      shader: solidShader,
      fragment: 'writeSolidDepth',
      // A little farther than it is, so that a decal in the same plane still shows.
      depthStencil: { ...depthState(true), depthBias: -64, depthBiasSlopeScale: -0.5 },
      shapeOnly: true,
    });
    const twoSided = draws.filter(({ variant }) => hasTwoSides(variant));
    this.#backs.plan(frame, pending, twoSided, (variant) => ({
      ...forwardTechnique(lighting, variant),
      cullMode: 'front',
    }));
    this.#backs.draws = draws;
    this.#fronts.plan(frame, pending, draws, (variant) => ({
      ...forwardTechnique(lighting, variant),
      cullMode: hasTwoSides(variant) ? 'back' : undefined,
    }));
    pending.pipeline(downsamplePipeline(frame.gpu, COLOR_FORMAT));
  }

  draw(frame: Frame, inputs: In): void {
    this.#solids.draws = this.#blended.filter(mayBeSolid);
    if (this.#solids.draws.length > 0) {
      const depthStencilAttachment = depthAttachment(inputs.depth.view, 'load');
      this.#solids.draw(frame, { label: 'solids', colorAttachments: [], depthStencilAttachment });
    }
    const { draws } = this.#fronts;
    sortBackToFront(draws, frame);
    // Blended surfaces behind the farthest glass are part of what glass shows.
    const firstGlass = draws.findIndex(isGlassDraw);
    if (firstGlass !== 0)
      this.#drawRange(frame, inputs, 0, firstGlass < 0 ? draws.length : firstGlass);
    if (firstGlass >= 0)
      this.#drawRange(
        frame,
        inputs,
        firstGlass,
        draws.length,
        captureBackdrop(frame, inputs.color),
      );
  }

  #drawRange(
    frame: Frame,
    { lighting, color, depth }: In,
    start: number,
    end: number,
    backdrop?: GPUTextureView,
  ): void {
    const pass = frame.encoder.beginRenderPass(color.pass('transparent', depth));
    pass.setBindGroup(3, lighting.bindGroup(backdrop));
    let unrecorded = start;
    for (let i = start; i < end; i++) {
      if (!hasTwoSides(this.#fronts.draws[i].variant)) continue;
      this.#fronts.record(frame, pass, frame.view, unrecorded, i);
      this.#backs.record(frame, pass, frame.view, i, i + 1);
      unrecorded = i;
    }
    this.#fronts.record(frame, pass, frame.view, unrecorded, end);
    pass.end();
  }
}
