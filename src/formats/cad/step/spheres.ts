// An outline on a sphere has two sides. Where it runs through the poles, Open CASCADE may fill the
// wrong one, inside out. The same sphere about another axis does not mislead it.
import type { Reading } from '../../reading.js';
import type { OcctMesh } from '../tessellate.js';
import { ExchangeFile } from './exchange-file.js';

/** At right angles to each other, and to nothing that a designer would choose. */
const SKEW_AXES = ['0.48,0.6,0.64', '0.8,0.,-0.6'];
const OPPOSITE = -0.99;
/** Fewer may be the tips of cones, and no edge. */
const MIN_FOLDED_VERTICES = 3;

/** Whether faces meet back to back along an edge, as such a face does with its smooth neighbours. */
export function isFolded(meshes: OcctMesh[]): boolean {
  let folded = 0;
  for (const { attributes } of meshes) {
    const [positions, normals = []] = [attributes.position.array, attributes.normal?.array];
    const firstAt = new Map<string, number>();
    for (let at = 0; at < normals.length; at += 3) {
      const place = positions.slice(at, at + 3).join();
      const first = firstAt.get(place) ?? at;
      firstAt.set(place, first);
      let dot = 0;
      for (let axis = 0; axis < 3; axis++) dot += normals[at + axis] * normals[first + axis];
      if (dot < OPPOSITE) folded++;
    }
  }
  return folded >= MIN_FOLDED_VERTICES;
}

/** A curve that is given in a surface's own coordinates would turn with it. */
export function hasSpheresToTurn(body: Uint8Array): boolean {
  const text = new TextDecoder().decode(body);
  return /SPHERICAL_SURFACE/i.test(text) && !/PCURVE/i.test(text);
}

/** Of a file that `Bodies` wrote, which has one statement on each line. */
export function withSpheresTurned(body: Uint8Array, reading: Reading): Uint8Array {
  const file = new ExchangeFile(body, reading);
  let { freeId } = file;
  const turned = (statement: string, id: string): string => {
    const sphere = file.entity(Number(id));
    const center = sphere?.link(1)?.link(1);
    if (!sphere || !center) return statement;
    const [frame, z, x] = [freeId++, freeId++, freeId++];
    return `#${id}=SPHERICAL_SURFACE('',#${frame},${sphere.tokens(2)});
#${frame}=AXIS2_PLACEMENT_3D('',#${center.id},#${z},#${x});
#${z}=DIRECTION('',(${SKEW_AXES[0]}));
#${x}=DIRECTION('',(${SKEW_AXES[1]}));`;
  };
  const text = new TextDecoder().decode(body);
  return new TextEncoder().encode(text.replace(/^#(\d+)\s*=\s*SPHERICAL_SURFACE\b.*/gim, turned));
}
