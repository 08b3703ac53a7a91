import type { Sliced } from '../../../base/sliced.js';
import type { AttributeName } from '../../../geometry/attributes.js';
import { indicesOf } from '../../../geometry/indices.js';
import { vertexCountOf, type Mesh } from '../../../geometry/mesh.js';
import { flatShaded } from '../../../geometry/vertices.js';
import type { PartData } from '../../../scene/model-data.js';
import type { Texture } from '../../../scene/texture.js';
import { Memo } from '../../export/memo.js';
import type { Input } from './inputs.js';
import type { Prim } from './prim.js';
import { isSolid, mirrorImageOf, withBackFaces } from './sides.js';
import { uvNameOf, type Surface } from './surface.js';

const PER_VERTEX = { interpolation: 'vertex' } as const;

/** With the map's transform applied, and v running up the image. */
function uvsFor(mesh: Mesh, { uvSet, offset, scale, rotation }: Texture): Float32Array {
  const given = mesh.attributes[`uv${uvSet}` as AttributeName];
  const uvs = new Float32Array(vertexCountOf(mesh) * 2);
  const [cos, sin] = [Math.cos(rotation), Math.sin(rotation)];
  for (let at = 0; at < uvs.length; at += 2) {
    const u = given ? given[at] * scale[0] : 0;
    const v = given ? given[at + 1] * scale[1] : 0;
    uvs[at] = offset[0] + cos * u + sin * v;
    uvs[at + 1] = 1 - (offset[1] - sin * u + cos * v);
  }
  return uvs;
}

function tintedColors(rgba: Float32Array, { scale, bias = [0, 0, 0] }: Input): Float32Array {
  const rgb = new Float32Array((rgba.length / 4) * 3);
  for (let from = 0, to = 0; from < rgba.length; from += 4) {
    for (let i = 0; i < 3; i++) rgb[to++] = rgba[from + i] * scale[i] + bias[i];
  }
  return rgb;
}

function extentOf(positions: Float32Array): Float32Array {
  const extent = Float32Array.of(Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity);
  for (let at = 0; at < positions.length; at += 3) {
    for (let axis = 0; axis < 3; axis++) {
      const value = positions[at + axis];
      if (value < extent[axis]) extent[axis] = value;
      if (value > extent[axis + 3]) extent[axis + 3] = value;
    }
  }
  return extent;
}

function morphed(mesh: Mesh, weights: number[]): Mesh {
  const attributes = { ...mesh.attributes };
  for (const name of Object.keys(attributes) as AttributeName[]) {
    mesh.morphTargets!.forEach(({ [name]: offsets }, target) => {
      const weight = weights[target];
      if (!offsets || !weight || name === 'tangent') return;
      attributes[name] = attributes[name]!.map((value, at) => value + weight * offsets[at]);
    });
  }
  return { ...mesh, attributes };
}

/** What is put into a mesh's vertices. */
interface Baking {
  weights?: number[];
  mirrored?: boolean;
  /** Joints or blend shapes will move them. */
  deforms?: boolean;
}

function* bake(given: Mesh, backs: Surface['backs'], { weights, mirrored }: Baking): Sliced<Mesh> {
  const posed = weights ? morphed(given, weights) : given;
  // Viewers differ in how they shade a mesh without normals.
  let mesh = posed.attributes.normal ? posed : yield* flatShaded(posed);
  if (mirrored) mesh = yield* mirrorImageOf(mesh);
  const showsBacks = backs === 'all' || (backs === 'uncovered' && !(yield* isSolid(posed)));
  return showsBacks ? yield* withBackFaces(mesh) : mesh;
}

/** Writes parts as Mesh prims. Copies of a mesh get the same arrays, which the file holds once. */
export class MeshWriter {
  readonly #memo = new Memo();

  constructor(
    private readonly surfaces: Surface[],
    private readonly materials: Prim,
    private readonly pathOf: (map: Texture) => string,
  ) {}

  /** Returns the prim, and the mesh whose vertices it has. */
  *write(parent: Prim, name: string, part: PartData, baking: Baking): Sliced<[Prim, Mesh]> {
    const memo = this.#memo;
    const surface = this.surfaces[part.material];
    const { backs } = surface;
    const { mirrored = false } = baking;
    const weights =
      part.mesh.morphTargets && baking.weights?.some(Boolean) ? baking.weights : undefined;
    const kind = `mesh ${backs} ${mirrored} ${weights}`;
    const shape = memo.once(kind, part.mesh, (): { mesh?: Mesh } => ({}));
    const mesh = (shape.mesh ??= yield* bake(part.mesh, backs, { weights, mirrored }));
    const { position, normal, color } = mesh.attributes;
    const corners = memo.once('corners', mesh, () => {
      const indices = indicesOf(mesh);
      return new Int32Array(indices.subarray(0, indices.length - (indices.length % 3)));
    });
    const faces = corners.length / 3;

    const prim = parent.add('Mesh', name);
    prim.setUniform('token', 'subdivisionScheme', 'none');
    prim.set(
      'float3[]',
      'extent',
      memo.once('extent', position, () => extentOf(position)),
    );
    prim.set(
      'int[]',
      'faceVertexCounts',
      memo.once('counts', faces, () => new Int32Array(faces).fill(3)),
    );
    prim.set('int[]', 'faceVertexIndices', corners);
    prim.set('point3f[]', 'points', position);
    // A face's normal would not follow it as it bends. Each has its own vertices, so it stays flat.
    if (part.mesh.attributes.normal || !baking.deforms)
      prim.set('normal3f[]', 'normals', normal, PER_VERTEX);
    surface.uvLayouts.forEach((map, at) => {
      const { uvSet, offset, scale, rotation } = map;
      const source = mesh.attributes[`uv${uvSet}` as AttributeName] ?? mesh;
      const uvs = memo.once(`uvs ${offset} ${scale} ${rotation}`, source, () => uvsFor(mesh, map));
      prim.set('texCoord2f[]', `primvars:${uvNameOf(at)}`, uvs, PER_VERTEX);
    });
    const tint = color && surface.tinted;
    if (tint) {
      const colors = memo.once(`colors ${tint.scale} ${tint.bias}`, color, () =>
        tintedColors(color, tint),
      );
      prim.set('color3f[]', 'primvars:displayColor', colors, PER_VERTEX);
    }
    const material = memo.once(`material ${!!tint}`, surface, () =>
      surface.write(this.materials, this.pathOf, !!tint),
    );
    prim.apiSchemas.push('MaterialBindingAPI');
    prim.relate('material:binding', [material]);
    yield;
    return [prim, mesh];
  }
}
