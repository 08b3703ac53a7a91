import casterShader from '../../../shaders/lighting/shadow-caster.wgsl';
import type { Frame } from '../frame.js';
import { isGlass, type Variant } from '../gpu-scene/draw.js';
import type { Pass } from '../pass.js';
import type { Pending } from '../pending.js';
import type { Inputs } from '../resources.js';
import { depthAttachment, depthState } from '../targets.js';
import { View } from '../view.js';
import { MeshPass, type Technique } from './mesh-pass.js';

type In = Inputs<never, 'culling'>;

/** Draws the meshes again, since the renderer's own depth is jittered, may be smaller, and is freed at rest. */
export default class CallerDepth implements Pass<In> {
  readonly #meshes = new MeshPass();
  readonly #view: View;

  constructor({ gpu, gpuScene }: Frame) {
    this.#view = new View(gpu, gpuScene);
  }

  plan(frame: Frame, { culling }: In, pending: Pending): void {
    const solids = frame.gpuScene.draws.filter(({ variant }) => !isGlass(variant.structure));
    const techniqueOf = ({ structure }: Variant): Technique => ({
      shader: casterShader,
      fragment: structure.alphaMode !== 'opaque' || frame.section ? 'castShadow' : undefined,
      depthStencil: depthState(true),
      shapeOnly: true,
    });
    this.#meshes.plan(frame, pending, solids, techniqueOf, culling);
  }

  draw(frame: Frame): void {
    const { camera, output, section } = frame;
    this.#view.update(camera, output.width, output.height, section);
    const depthStencilAttachment = depthAttachment(output.depthView!);
    const pass = { label: "caller's depth", colorAttachments: [], depthStencilAttachment };
    this.#meshes.draw(frame, pass, undefined, this.#view);
  }

  destroy(): void {
    this.#view.destroy();
  }
}
