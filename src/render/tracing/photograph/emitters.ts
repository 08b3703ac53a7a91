import { vec3 } from 'gl-matrix';
import { TimeSlicer } from '../../../base/time-slicer.js';
import { type Mesh, triangleCountOf } from '../../../geometry/mesh.js';
import type { Material } from '../../../scene/material.js';
import { meshBvhOf } from '../../../scene/mesh-bvh.js';
import { ROW } from '../../gpu-scene/blas.js';
import type { TraceBindings } from '../../resources.js';

// The table of glowing instances that shaders/tracing/emitters.wgsl describes.

const EMITTER_LENGTH = 5;
/** Meshes beyond so many triangles in all are left to be found by chance. */
const MOST_TRIANGLES = 2 ** 22;
/** A guess at how much of its factor an emissive map leaves. */
const MAPPED_SHARE = 0.2;
/** Triangles between two looks at the clock. */
const BATCH = 16384;

export function glowOf({ emissive, emissiveStrength, textures, unlit }: Material): number {
  const brightest = unlit ? 0 : Math.max(...emissive) * emissiveStrength;
  return brightest * (textures.emissive ? MAPPED_SHARE : 1);
}

/** The running area of a mesh's triangles, in the order of its BLAS. */
async function runningAreasOf(mesh: Mesh, slicer: TimeSlicer): Promise<Float64Array> {
  const { order } = meshBvhOf(mesh)!;
  const { indices, attributes } = mesh;
  const areas = new Float64Array(order.length);
  const [a, b, c] = [0, 1, 2].map((): [number, number, number] => [0, 0, 0]);
  const read = (out: number[], corner: number): void => {
    const at = 3 * (indices ? indices[corner] : corner);
    for (let axis = 0; axis < 3; axis++) out[axis] = attributes.position[at + axis];
  };
  for (let place = 0, sum = 0; place < order.length; place++) {
    read(a, 3 * order[place]);
    read(b, 3 * order[place] + 1);
    read(c, 3 * order[place] + 2);
    sum += vec3.length(vec3.cross(a, vec3.subtract(b, b, a), vec3.subtract(c, c, a))) / 2 || 0;
    areas[place] = sum;
    if (place % BATCH === 0 && slicer.due) await slicer.pause();
  }
  return areas;
}

/** Instances are picked by their power, and their triangles by area. */
export async function listEmitters(
  bindings: TraceBindings,
  signal: AbortSignal,
): Promise<Uint32Array<ArrayBuffer>> {
  const slicer = new TimeSlicer(signal);
  const glowing = [...bindings.items()].filter((it) => glowOf(it.instance.material.material) > 0);
  const meshes = new Map<Mesh, { areas: Float64Array; start: number }>();
  const emitters: { row: number; mesh: Mesh; power: number }[] = [];
  let triangles = 0;
  for (const { instance, row, box } of glowing.sort((a, b) => a.row - b.row)) {
    const { mesh, material } = instance;
    if (!meshes.has(mesh)) {
      if (triangles + triangleCountOf(mesh) > MOST_TRIANGLES) continue;
      meshes.set(mesh, { areas: await runningAreasOf(mesh, slicer), start: triangles });
      triangles += triangleCountOf(mesh);
    }
    const corners = box();
    const scale = vec3.distance(corners.slice(0, 3), corners.slice(3));
    const area = meshes.get(mesh)!.areas.at(-1)!;
    const growth = (scale / vec3.distance(mesh.bounds.min, mesh.bounds.max)) ** 2;
    const power = glowOf(material.material) * area * growth;
    if (power > 0 && power < Infinity) emitters.push({ row, mesh, power });
  }

  const firstArea = 1 + emitters.length * EMITTER_LENGTH;
  const words = new Uint32Array(firstArea + triangles);
  const floats = new Float32Array(words.buffer);
  const totalPower = emitters.reduce((sum, { power }) => sum + power, 0);
  words[0] = emitters.length;
  let passed = 0;
  emitters.forEach(({ row, mesh, power }, index) => {
    const { areas, start } = meshes.get(mesh)!;
    const at = 1 + index * EMITTER_LENGTH;
    words.set([row, meshBvhOf(mesh)!.links.length / ROW, areas.length, firstArea + start], at);
    floats[at + 4] = (passed += power) / totalPower;
  });
  for (const { areas, start } of meshes.values()) {
    const whole = areas.at(-1)!;
    areas.forEach((area, place) => (floats[firstArea + start + place] = area / whole));
  }
  return words;
}
