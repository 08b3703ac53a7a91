import shader from '../../../shaders/debug/wireframe.wgsl';
import { holdGeometry } from '../../gpu/geometry-store.js';
import type { Gpu } from '../../gpu/gpu.js';
import { ResourceScope } from '../../gpu/resource-scope.js';
import type { DebugTargets, DebugView } from './debug-view.js';
import type { Draw, Variant } from '../gpu-scene/draw.js';
import { MeshPass } from '../raster/mesh-pass.js';
import type { Frame } from '../frame.js';
import type { Pending } from '../pending.js';
import { BLENDED_TARGETS, depthState } from '../targets.js';

/** Every triangle's edges, over the shaded scene. */
export default class WireframeView implements DebugView {
  readonly version = 0;
  readonly #meshes = new MeshPass();
  readonly #resources: ResourceScope;

  constructor(gpu: Gpu) {
    this.#resources = new ResourceScope(gpu);
  }

  get bytes(): number {
    return this.#resources.bytes;
  }

  plan(frame: Frame, pending: Pending): void {
    const variants = new Map<Variant, Variant>();
    const edges: Draw[] = [];
    this.#resources.renew(() => {
      for (const draw of frame.gpuScene.draws) {
        const { variant, meshes } = draw;
        if (variant.topology !== 'triangles' || meshes[0].onUploaded) continue;
        if (!variants.has(variant)) variants.set(variant, { ...variant, topology: 'lines' });
        const geometry = holdGeometry(frame.gpu, this.#resources, meshes, true);
        pending.add(geometry.loading);
        edges.push({ ...draw, variant: variants.get(variant)!, geometry });
      }
    });
    this.#meshes.plan(frame, pending, edges, {
      shader,
      fragment: 'showWireframe',
      targets: BLENDED_TARGETS,
      depthStencil: depthState(false),
      shapeOnly: true,
    });
  }

  draw(frame: Frame, { color, depth }: DebugTargets): void {
    this.#meshes.draw(frame, color.pass('wireframe', depth));
  }

  destroy(): void {
    this.#resources.release();
  }
}
