import { mat4 } from 'gl-matrix';
import { identityMatrix, type Vec3 } from '../../base/vectors.js';
import type { AttributeName } from '../../geometry/attributes.js';
import type { PlacedPart } from '../../scene/snapshot.js';
import { isVolume, mappingsOf, type UvMapping } from './traced-materials.js';

/** Packs what a ray reads of the triangle that it hits, for shaders/tracing/hit.wgsl. */
export interface SurfaceWriter {
  /** Words a triangle. */
  length: number;
  write(words: Uint32Array, at: number, vertices: Vec3, instance: number): void;
}

const bits = new Uint32Array(1);
const asFloat = new Float32Array(bits.buffer);
const coordinates: Vec3 = [0, 0, 0];

function bitsOf(value: number): number {
  asFloat[0] = value;
  return bits[0];
}

function halfOf(value: number): number {
  const size = Math.min(Math.abs(value), 60000);
  const half = size > 2 ** -14 ? ((bitsOf(size) + 0x1000) >>> 13) - (112 << 10) : 0;
  return half | (value < 0 ? 0x8000 : 0);
}

/** What thickness is multiplied by: the mean scale of the axes, as in shaders/raster/vertex.wgsl. */
function scaleWriterOf({ pose, instances }: PlacedPart): SurfaceWriter {
  const m = identityMatrix();
  const rowLength = (row: number): number => Math.hypot(m[row], m[row + 4], m[row + 8]);
  let known = -1;
  let scale = 0;
  return {
    length: 1,
    write(words, at, _vertices, instance): void {
      if (instance !== known) {
        known = instance;
        mat4.copy(m, pose.matrices);
        if (instances) mat4.multiply(m, m, instances.subarray(16 * instance, 16 * instance + 16));
        scale = bitsOf((rowLength(0) + rowLength(1) + rowLength(2)) / 3);
      }
      words[at] = scale;
    },
  };
}

function colorWriterOf(colors: Float32Array): SurfaceWriter {
  return {
    length: 3,
    write(words, at, vertices): void {
      for (let k = 0; k < 3; k++) {
        for (let channel = 0; channel < 4; channel++) {
          const level = Math.min(Math.max(colors[vertices[k] * 4 + channel], 0), 1);
          words[at + k] |= Math.round(level * 255) << (8 * channel);
        }
      }
    },
  };
}

function uvWriterOf({ part }: PlacedPart, mapping: UvMapping): SurfaceWriter {
  const { uvSet, scale, offset, rotation, clamped } = mapping;
  const uvs = part.mesh.attributes[`uv${uvSet}` as AttributeName];
  const cos = Math.cos(rotation);
  const sin = Math.sin(rotation);
  return {
    length: 3,
    write(words, at, vertices): void {
      for (let axis = 0; axis < 2; axis++) {
        for (let k = 0; k < 3; k++) {
          const u = uvs ? uvs[vertices[k] * 2] * scale[0] : 0;
          const v = uvs ? uvs[vertices[k] * 2 + 1] * scale[1] : 0;
          coordinates[k] = (axis ? cos * v - sin * u : cos * u + sin * v) + offset[axis];
        }
        // Half floats are fine enough only near zero, and a texture repeats after two at most.
        const least = Math.min(coordinates[0], coordinates[1], coordinates[2]);
        const start = clamped[axis] ? 0 : 2 * Math.floor(least / 2);
        for (let k = 0; k < 3; k++) words[at + k] |= halfOf(coordinates[k] - start) << (16 * axis);
      }
    },
  };
}

/** `row` is the part's row in the table of materials. Only what the part has takes room. */
export function surfaceWriterOf(placed: PlacedPart, row: number): SurfaceWriter {
  const { mesh, material } = placed.part;
  const { color } = mesh.attributes;
  const fields = [
    ...(isVolume(material) ? [scaleWriterOf(placed)] : []),
    ...(color ? [colorWriterOf(color)] : []),
    ...mappingsOf(material).map((mapping) => uvWriterOf(placed, mapping)),
  ];
  return {
    length: fields.reduce((sum, { length }) => sum + length, 1),
    write(words, at, vertices, instance): void {
      words[at++] = row * 2 + (color ? 1 : 0);
      for (const field of fields) {
        field.write(words, at, vertices, instance);
        at += field.length;
      }
    },
  };
}
