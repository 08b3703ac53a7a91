// Draws in pieces a mesh that no one buffer can hold. Its instances, bounds and picks know only the whole.
import { entryOf } from '../../base/maps.js';
import { TimeSlicer } from '../../base/time-slicer.js';
import { encodingSetOf } from '../../geometry/attributes.js';
import { cornerCountOf, type Mesh, vertexCountOf } from '../../geometry/mesh.js';
import { releaseAfterUpload } from '../../geometry/release.js';
import { type Capacity, splitMesh } from '../../geometry/split.js';
import { holdGeometry, type SplitMesh, splitMeshesOf } from '../../gpu/geometry-store.js';
import type { Gpu } from '../../gpu/gpu.js';
import { attributeSetOf, streamsOf } from '../../gpu/vertex-layout.js';
import { mostDeformedVertices } from './deformer.js';

function capacityFor(mesh: Mesh, limits: GPUSupportedLimits): Capacity {
  // In words, less what an arena may add to align a range.
  const buffer = limits.maxBufferSize / 4 - 4;
  const binding = Math.min(limits.maxStorageBufferBindingSize / 4, buffer);
  const widest = Math.max(...streamsOf(attributeSetOf(mesh)).map(({ stride }) => stride));
  return {
    vertices: Math.floor(Math.min(buffer / widest, mostDeformedVertices(mesh, binding))),
    // As a wireframe, each corner of a triangle takes two indices.
    corners: Math.floor(buffer / (mesh.topology === 'triangles' ? 2 : 1)),
  };
}

async function split(gpu: Gpu, mesh: Mesh): Promise<SplitMesh | null> {
  const most = capacityFor(mesh, gpu.device.limits);
  if (vertexCountOf(mesh) <= most.vertices && cornerCountOf(mesh) <= most.corners) return null;
  const pieces = await new TimeSlicer().run(splitMesh(mesh, most));
  for (const piece of pieces) encodingSetOf.set(piece, encodingSetOf.get(mesh) ?? 0);
  if (mesh.onUploaded) pieces.forEach(releaseAfterUpload);
  let uploaded = false;
  return {
    pieces,
    hold(resources, asEdges) {
      const held = pieces.map((piece) => holdGeometry(gpu, resources, [piece], asEdges));
      if (!uploaded) mesh.onUploaded?.();
      uploaded = true;
      const uploads = held.flatMap(({ loading }) => loading ?? []);
      const whole = { ...held[0], pieces: held };
      if (uploads.length > 0) {
        whole.loading = Promise.all(uploads).then(() => (whole.loading = undefined));
      }
      return whole;
    },
  };
}

/** Enters each mesh in `splitMeshesOf`. Scenes that ask for one at the same time share the work. */
export async function splitMeshes(gpu: Gpu, meshes: Mesh[]): Promise<void> {
  const started = gpu.keep('splits begun', () => new WeakMap<Mesh, Promise<SplitMesh | null>>());
  for (const mesh of meshes) {
    if (splitMeshesOf(gpu).has(mesh)) continue;
    const splitting = entryOf(started, mesh, () => split(gpu, mesh));
    splitMeshesOf(gpu).set(mesh, await splitting.finally(() => started.delete(mesh)));
  }
}
