// What a ModelData draws, in world space.
import { vec3 } from 'gl-matrix';
import { boundsOfPositions, sizeOf } from '../../src/geometry/bounds.js';
import { Model } from '../../src/scene/model.js';
import { cornersOf } from './polygon-files.js';

/** Each corner that is drawn, in order, with its material and its node's name. */
export function worldCornersOf(data) {
  const model = new Model(data);
  model.root.update();
  return model.nodes.flatMap(({ name, shape, worldMatrix }) =>
    (shape?.parts ?? []).flatMap(({ mesh, material }) => {
      const [colors, uvs] = ['color', 'uv0'].map(
        (of) => mesh.attributes[of] && cornersOf(mesh, of),
      );
      return cornersOf(mesh).map((corner, at) => ({
        name,
        material,
        position: vec3.transformMat4([], corner, worldMatrix),
        color: colors?.[at],
        uv: uvs?.[at],
      }));
    }),
  );
}

export const extentOf = (corners) =>
  sizeOf(boundsOfPositions(corners.flatMap(({ position }) => position)));

/** Of closed meshes, negative if they are inside out. */
export function volumeOf(corners) {
  let volume = 0;
  for (let at = 0; at < corners.length; at += 3) {
    const [a, b, c] = corners.slice(at, at + 3).map(({ position }) => position);
    volume += vec3.dot(a, vec3.cross([], b, c)) / 6;
  }
  return volume;
}
