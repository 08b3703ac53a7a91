import type { Object3D } from 'three';
import type { Effect, Frame } from '../effect.js';
import { OVER } from '../screen.js';
import type { Role } from '../materials.js';
import { Mirror } from '../mirror.js';
import { painting } from '../shader-edits.js';

/** The blue of debug/wireframe.wgsl. */
const INK: Role = {
  name: 'wireframe',
  adjust: (material) => material.setValues({ ...OVER, transparent: true }),
  edit: painting('linearToOutputTexel(vec4(0.0, 0.17, 0.75, 1.0)) * 0.45'),
};

/** Every triangle's edges, over the shaded scene. */
export class WireframeView implements Effect {
  readonly object: Object3D;
  readonly #edges: Mirror;

  constructor({ mirror }: Frame) {
    this.#edges = new Mirror(mirror.shading, mirror);
    this.object = this.#edges.root;
  }

  get bytes(): number {
    return this.#edges.bytes;
  }

  sync({ scene }: Frame): void {
    const edges = this.#edges;
    edges.sync(scene);
    edges.dropRetired();
    for (const { object, material, mesh } of edges.drawables) {
      object.material = material.as(INK);
      object.visible &&= mesh.topology === 'triangles';
    }
  }

  prepare(): void {}

  destroy(): void {
    this.#edges.release();
  }
}
