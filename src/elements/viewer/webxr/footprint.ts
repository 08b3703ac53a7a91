import { vec3 } from 'gl-matrix';
import type { Vec3 } from '../../../base/vectors.js';
import { boundsOfPositions } from '../../../geometry/bounds.js';
import type { Mesh } from '../../../geometry/mesh.js';
import { createMaterial } from '../../../scene/material.js';
import { SceneNode } from '../../../scene/node.js';
import type { Placement } from './placement.js';

const STEPS_PER_CORNER = 8;
/** Both as shares of the footprint's shorter reach. */
const CORNER_RADIUS = 0.3;
const LINE_WIDTH = 0.05;

/** A rounded rectangle's outline, across X and the axis `across`. */
function outline(reach: Vec3, across: number): Mesh {
  const shorter = Math.min(reach[0], reach[across]);
  const radius = CORNER_RADIUS * shorter;
  const positions: number[] = [];
  for (let corner = 0; corner < 4; corner++) {
    const x = (corner % 3 ? -1 : 1) * (reach[0] - radius);
    const y = (corner < 2 ? 1 : -1) * (reach[across] - radius);
    for (let step = 0; step <= STEPS_PER_CORNER; step++) {
      const angle = ((corner + step / STEPS_PER_CORNER) * Math.PI) / 2;
      for (const edge of [radius, radius - LINE_WIDTH * shorter]) {
        const point = [x + edge * Math.cos(angle), 0, 0];
        point[across] = y + edge * Math.sin(angle);
        positions.push(...point);
      }
    }
  }
  const count = positions.length / 3;
  const strip = Array.from({ length: count }, (_, i) => [i, (i + 1) % count, (i + 2) % count]);
  return {
    topology: 'triangles',
    attributes: { position: Float32Array.from(positions) },
    indices: Uint16Array.from(strip.flat()),
    bounds: boundsOfPositions(positions),
  };
}

/** The line around the area that the content can be dragged by. */
export class Footprint {
  readonly node = new SceneNode('footprint');

  readonly #material = createMaterial({
    unlit: true,
    doubleSided: true,
    alphaMode: 'blend',
    baseColor: [1, 1, 1, 0.8],
  });
  #reach: Vec3 = [0, 0, 0];

  constructor() {
    this.node.framed = false;
  }

  /** `drop` is how far below the content the floor lies, in the room. */
  follow(placement: Placement, shown: boolean, drop: number): void {
    const { node } = this;
    const { reach, foot, onWall, current } = placement;
    node.visible = shown;
    if (!vec3.exactEquals(reach, this.#reach)) {
      this.#reach = reach;
      node.shape = { parts: [{ mesh: outline(reach, onWall ? 1 : 2), material: this.#material }] };
    }
    foot[1] -= drop / current.scale;
    if (!vec3.exactEquals(foot, node.position)) node.setPosition(foot);
  }
}
