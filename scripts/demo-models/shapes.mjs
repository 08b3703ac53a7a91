// Modelling tools on top of `taos-model/geometry`.
import { vec2, vec3 } from 'gl-matrix';
import { extrusion, MeshBuilder, revolution, unwrap } from '../../src/geometry/index.js';
import { euler } from './model-file.mjs';

export const TAU = 2 * Math.PI;

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

export function smoothstep(from, to, value) {
  const share = Math.min(1, Math.max(0, (value - from) / (to - from)));
  return share * share * (3 - 2 * share);
}

export const polar = (radius, angle, [x, y] = [0, 0]) => [
  x + radius * Math.cos(angle),
  y + radius * Math.sin(angle),
];

export const circlePoints = (radius, center, count = 32) =>
  times(count, (i) => polar(radius, (TAU * i) / count, center));

export function join(...meshes) {
  return unwrap(meshes.reduce((builder, mesh) => builder.mesh(mesh), new MeshBuilder()).build());
}

/** Scales, turns (in degrees) and moves. */
export function place(mesh, { at, turn = [0, 0, 0], scale }) {
  const basis = times(3, (axis) => vec3.transformQuat([], [0, 0, 0].with(axis, 1), euler(turn)));
  return unwrap(new MeshBuilder().mesh(mesh, { scale, basis, offset: at }).build());
}

/** Rounds each corner [x, y, reach] with a curve that starts `reach` before it. */
export function rounded(corners, steps = 5) {
  return corners.flatMap(([x, y, reach], index) => {
    if (!reach) return [[x, y]];
    const [from, to] = [corners.at(index - 1), corners[(index + 1) % corners.length]].map((other) =>
      vec2.lerp([], [x, y], other, Math.min(0.49, reach / vec2.distance([x, y], other))),
    );
    return times(steps + 1, (step) => {
      const share = step / steps;
      return vec2.lerp(
        [],
        vec2.lerp([], from, [x, y], share),
        vec2.lerp([], [x, y], to, share),
        share,
      );
    });
  });
}

/** A solid turned about Y from corners [radius, y, reach]. */
export const turned = (corners, segments = 32, steps = 5) =>
  unwrap(revolution(rounded(corners, steps), segments));

/** A bevelled plate in XY. */
export const plate = (outline, depth, bevel, holes = [], bevelSegments = 2) =>
  unwrap(extrusion(outline, depth, { bevel, holes, bevelSegments }));

export const roundedRectangle = (width, height, reach) =>
  rounded(
    [
      [-1, -1],
      [1, -1],
      [1, 1],
      [-1, 1],
    ].map(([x, y]) => [(x * width) / 2, (y * height) / 2, reach]),
  );

/** An ellipsoid with half sizes `radii` that grows boxier as `power` rises past 2. */
export function superellipsoid(radii, power, segments) {
  const radius = (u, v) => {
    const [up, outwards] = polar(1, v * Math.PI);
    const [z, x] = polar(outwards, u * TAU);
    return [x, up, z].reduce((sum, value) => sum + Math.abs(value) ** power, 0) ** (-1 / power);
  };
  return place(unwrap(new MeshBuilder().blob([0, 0, 0], radius, undefined, segments).build()), {
    scale: radii,
  });
}

/** Moves every point by a smooth function, and turns the normals and tangents to match. */
export function warp(source, move) {
  const mesh = structuredClone(source);
  const { position, normal, tangent } = mesh.attributes;
  for (let vertex = 0; vertex < position.length / 3; vertex++) {
    const point = [...position.subarray(vertex * 3, vertex * 3 + 3)];
    const carry = (way) =>
      vec3.subtract([], move(vec3.scaleAndAdd([], point, way, 1e-5)), move(point));
    const alongU = tangent.subarray(vertex * 4, vertex * 4 + 3);
    const outwards = normal.subarray(vertex * 3, vertex * 3 + 3);
    const [u, up] = [carry(alongU), carry(vec3.cross([], outwards, alongU))];
    vec3.normalize(outwards, vec3.cross([], u, up));
    vec3.normalize(alongU, u);
    position.set(move(point), vertex * 3);
  }
  return mesh;
}

/** Replaces each UV by a function of it and its vertex's position. */
export function withUvs(source, uvAt) {
  const mesh = structuredClone(source);
  const { position, uv0 } = mesh.attributes;
  for (let vertex = 0; vertex < uv0.length / 2; vertex++) {
    uv0.set(uvAt(uv0.subarray(vertex * 2), position.subarray(vertex * 3)), vertex * 2);
  }
  return mesh;
}
