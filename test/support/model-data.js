// Small ModelData values, for tests that need no file.
import assert from 'node:assert/strict';
import { boundsOfPositions } from '../../src/geometry/bounds.js';
import { createMaterial } from '../../src/scene/material.js';

export function meshOf(positions, fields) {
  const position = Float32Array.from(positions);
  return {
    topology: 'points',
    attributes: { position },
    bounds: boundsOfPositions(position),
    ...fields,
  };
}

/** `meshes` are lists of parts, or bare meshes that get the first material. */
export function modelData({ nodes = [{}], meshes = [], ...fields }) {
  return {
    scenes: [],
    defaultScene: 0,
    nodes: nodes.map((node) => ({ name: '', children: [], ...node })),
    meshes: meshes.map((mesh) => ({
      name: '',
      parts: Array.isArray(mesh) ? mesh : [{ mesh, material: 0 }],
      morphNames: [],
    })),
    materials: [createMaterial()],
    skins: [],
    cameras: [],
    lights: [],
    clips: [],
    variants: [],
    warnings: [],
    ...fields,
  };
}

export function assertNear(actual, expected, tolerance = 1e-6) {
  const [got, wanted] = [actual, expected].map((value) =>
    value.length === undefined ? [value] : [...value],
  );
  const near =
    got.length === wanted.length &&
    got.every((value, i) => value === wanted[i] || Math.abs(value - wanted[i]) <= tolerance);
  assert.ok(near, `expected ${wanted.slice(0, 24)}, got ${got.slice(0, 24)}`);
}
