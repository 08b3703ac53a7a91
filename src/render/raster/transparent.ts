import glassDepthShader from '../../../shaders/raster/glass-depth.wgsl';
import solidShader from '../../../shaders/raster/solid-depth.wgsl';
import { centerOf, isEmpty } from '../../geometry/bounds.js';
import { downsamplePipeline } from '../../gpu/fullscreen.js';
import { SOLID_ALPHA } from '../../scene/material.js';
import { type Draw, type Instance, isGlassDraw } from '../gpu-scene/draw.js';
import { MeshPass } from './mesh-pass.js';
import { distanceOf } from './order.js';
import type { Frame } from '../frame.js';
import { Idle, type IdleLevel, type Pass } from '../pass.js';
import type { Pending } from '../pending.js';
import type { Inputs } from '../resources.js';
import { COLOR_FORMAT, DEPTH_FORMAT, depthAttachment, depthState } from '../targets.js';
import { captureBackdrop } from './backdrop.js';
import { BlendedSurfaces } from './blended-surfaces.js';
import { glassGroup, glassTechnique } from './transparent-lighting.js';
import { depthAt, distanceTo } from './view-depth.js';

export type In = Inputs<'lighting' | 'color' | 'depth', 'fragmentPool' | 'tracedLight'>;

/** Allows for a stored depth that differs from a fragment's in its last bits. */
const SLACK = 1.000001;

const farthestFirst = (a: Draw, b: Draw): number => b.distance - a.distance;
const mayBeSolid = ({ material }: Instance): boolean =>
  material.material.baseColor[3] >= SOLID_ALPHA;

export function sortBackToFront(draws: Draw[], frame: Frame): void {
  for (const draw of draws) draw.distance = distanceOf(draw, frame);
  draws.sort(farthestFirst);
}

/**
 * Blended surfaces and glass. Glass is sorted by the centres of its bounds, and shows the blended
 * surfaces behind it.
 */
export class TransparentSurfaces {
  readonly blended: BlendedSurfaces;
  readonly #glass = new MeshPass();
  readonly #glassDepth = new MeshPass();

  /** `compare` says whether a surface shows at the very depth of what lies behind. */
  constructor(
    frame: Frame,
    private readonly compare: 'greater' | 'greater-equal',
  ) {
    this.blended = new BlendedSurfaces(frame, compare === 'greater' ? 1 / SLACK : SLACK);
  }

  plan(frame: Frame, inputs: In, pending: Pending): void {
    const { transparent } = frame.gpuScene;
    const glass = transparent.filter(isGlassDraw);
    const blended = transparent.filter((draw) => !isGlassDraw(draw));
    this.blended.plan(frame, inputs.lighting, pending, blended);
    this.#glass.plan(frame, pending, glass, (variant) => ({
      ...glassTechnique(frame, inputs, variant),
      depthStencil: depthState(variant.structure.alphaMode !== 'blend', this.compare),
    }));
    this.#glassDepth.plan(frame, pending, blended.length > 0 ? glass : [], {
      shader: glassDepthShader,
      fragment: 'writeGlassDepth',
      depthStencil: depthState(true),
      shapeOnly: true,
    });
    if (glass.length > 0) pending.pipeline(downsamplePipeline(frame.gpu, COLOR_FORMAT));
  }

  /** Draws all that is nearer than the depths in `behind`. `spare` names a depth target that is free. */
  draw(frame: Frame, inputs: In, behind: GPUTextureView, spare = 'even layer'): void {
    const { draws } = this.#glass;
    sortBackToFront(draws, frame);
    const farthest = draws.find(({ bounds }) => !isEmpty(bounds));
    if (!farthest) return this.blended.draw(frame, inputs, behind);
    if (this.blended.draws.length === 0) return this.#drawGlass(frame, inputs, behind);

    const glass = frame.targets.get(spare, DEPTH_FORMAT).view;
    const depthStencilAttachment = depthAttachment(glass);
    this.#glassDepth.draw(frame, { label: 'glass', colorAttachments: [], depthStencilAttachment });
    // Glass bends light that comes from beside it, so what is farther goes first there too.
    const plane = depthAt(distanceTo(centerOf(farthest.bounds), frame), frame);
    this.blended.draw(frame, inputs, behind, { inFront: false, glass, plane });
    this.#drawGlass(frame, inputs, behind);
    this.blended.draw(frame, inputs, behind, { inFront: true, glass, plane });
  }

  #drawGlass(frame: Frame, inputs: In, behind: GPUTextureView): void {
    const { color } = inputs;
    const group = glassGroup(frame, inputs, captureBackdrop(frame, color));
    this.#glass.draw(frame, color.pass('glass', { view: behind }), group);
  }
}

/** Where a blended surface is solid it also leaves its depth, as an opaque one does. */
export default class Transparent implements Pass<In> {
  readonly #surfaces: TransparentSurfaces;
  readonly #solids = new MeshPass();
  #triangles: Draw[] = [];
  /** The `materialVersion` at which the solids were chosen. */
  #chosenAt = -1;

  constructor(frame: Frame) {
    this.#surfaces = new TransparentSurfaces(frame, 'greater-equal');
  }

  get bytes(): number {
    return this.#surfaces.blended.bytes;
  }

  plan(frame: Frame, inputs: In, pending: Pending): void {
    this.#surfaces.plan(frame, inputs, pending);
    const { draws } = this.#surfaces.blended;
    this.#triangles = draws.filter(({ variant }) => variant.topology === 'triangles');
    this.#chosenAt = -1;
    this.#solids.plan(frame, pending, this.#triangles, {
      shader: solidShader,
      fragment: 'writeSolidDepth',
      // A little farther than it is, so that a decal in the same plane still shows.
      depthStencil: { ...depthState(true), depthBias: -64, depthBiasSlopeScale: -0.5 },
      shapeOnly: true,
    });
  }

  draw(frame: Frame, inputs: In): void {
    // Drawn first, they spare the short lists what they hide. A still picture keeps that last 2%.
    if (!frame.view.still) this.#drawSolids(frame, inputs);
    this.#surfaces.draw(frame, inputs, inputs.depth.view);
    if (frame.view.still) this.#drawSolids(frame, inputs);
  }

  release(level: IdleLevel): void {
    if (level >= Idle.RESTING) this.#surfaces.blended.release();
  }

  destroy(): void {
    this.#surfaces.blended.destroy();
  }

  #drawSolids(frame: Frame, { depth }: In): void {
    const { materialVersion } = frame.gpuScene;
    if (this.#chosenAt !== materialVersion) {
      this.#solids.draws = this.#triangles.filter(({ instances }) => instances.some(mayBeSolid));
      this.#chosenAt = materialVersion;
    }
    if (this.#solids.draws.length === 0) return;
    const depthStencilAttachment = depthAttachment(depth.view, 'load');
    this.#solids.draw(frame, { label: 'solids', colorAttachments: [], depthStencilAttachment });
  }
}
