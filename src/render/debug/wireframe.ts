import shader from '../../../shaders/debug/wireframe.wgsl';
import { holdGeometry, isReleased } from '../../gpu/geometry-store.js';
import type { Gpu } from '../../gpu/gpu.js';
import { Holdings } from '../../gpu/holdings.js';
import type { DebugView } from '../debug-view.js';
import type { Draw, Variant } from '../draws/draw.js';
import { MeshPass } from '../draws/mesh-pass.js';
import type { Frame } from '../frame.js';
import type { Pending } from '../pending.js';
import { BLENDED_TARGETS, depthState } from '../targets.js';

/** Every triangle's edges, over the shaded scene. */
export default class WireframeView implements DebugView {
  readonly version = 0;
  readonly #meshes = new MeshPass();
  readonly #holdings: Holdings;

  constructor(gpu: Gpu) {
    this.#holdings = new Holdings(gpu);
  }

  get bytes(): number {
    return this.#holdings.bytes;
  }

  plan(frame: Frame, pending: Pending): void {
    const variants = new Map<Variant, Variant>();
    const edges: Draw[] = [];
    this.#holdings.renew(() => {
      for (const draw of frame.content.draws) {
        const { variant, placements } = draw;
        const meshes = (variant.merged ? placements : [placements[0]]).map(({ mesh }) => mesh);
        if (variant.topology !== 'triangles' || isReleased(meshes[0])) continue;
        if (!variants.has(variant)) variants.set(variant, { ...variant, topology: 'lines' });
        const geometry = holdGeometry(frame.gpu, this.#holdings, meshes, true);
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

  draw(frame: Frame): void {
    this.#meshes.draw(frame, frame.targets.shadedPass('wireframe', 'test'));
  }

  destroy(): void {
    this.#holdings.renew();
  }
}
