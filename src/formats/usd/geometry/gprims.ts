// Turns gprims into meshes. Those that share their arrays, as instances do, share their meshes.
import { entryOf } from '../../../base/maps.js';
import { runToEnd } from '../../../base/sliced.js';
import type { Mesh } from '../../../geometry/mesh.js';
import { withTangents } from '../../../geometry/mikktspace.js';
import type { MeshData, PartData } from '../../../scene/model-data.js';
import { ArrayPool, scratch } from '../array-pool.js';
import { asNumbers, type Numbers } from '../layer.js';
import { morphTargetsOf, type MorphShape } from '../motion/blend-shapes.js';
import { influencesOf, type SkinWeights } from '../motion/skin-weights.js';
import type { Look, Looks } from '../shading/looks.js';
import type { Prim } from '../stage.js';
import { Assembler, type VertexInputs } from './assembler.js';
import { findPrimvar, findUvs, fitted, type Primvar } from './primvars.js';
import { readShape, SHAPES } from './shapes.js';
import { readTopology, smoothNormals, type Topology } from './topology.js';

const POINT_BASED = new Set(['Mesh', 'Points', 'BasisCurves', 'NurbsCurves', 'HermiteCurves']);
/** All that `readTopology` reads, and what decides the normals. */
const TOPOLOGY_ATTRIBUTES = [
  'points',
  'faceVertexCounts',
  'faceVertexIndices',
  'curveVertexCounts',
  'holeIndices',
  'orientation',
  'wrap',
  'subdivisionScheme',
];

export function isGprim({ type }: Prim): boolean {
  return POINT_BASED.has(type) || SHAPES.has(type);
}

export interface Deformers {
  weights?: SkinWeights;
  shapes: MorphShape[];
}

/** The faces that one material covers. Without `faces`, those that no subset has. */
interface Patch {
  faces?: Numbers;
  look: Look;
  inputs: VertexInputs;
}

interface Geometry {
  /** One for each patch. */
  meshes: (Mesh | undefined)[];
  /** Its index in the model's meshes, for each list of materials that it is shown with. */
  indices: Map<string, number>;
}

/** The faces of each patch. A face that two subsets claim goes to the first. */
function facesOf({ skipped }: Topology, patches: Patch[]): Int32Array[] {
  const taken = scratch.make(Uint8Array, skipped.length);
  taken.set(skipped);
  return patches.map(({ faces }) => {
    const claimed = scratch.make(Int32Array, (faces ?? taken).length);
    let count = 0;
    for (let i = 0; i < claimed.length; i++) {
      const face = faces ? faces[i] : i;
      if (taken[face] !== 0) continue;
      taken[face] = 1;
      claimed[count++] = face;
    }
    return claimed.subarray(0, count);
  });
}

function isSubdivided(prim: Prim, hasNormals: boolean): boolean {
  // Many exporters write normals for a plain mesh and leave the scheme at its default.
  const scheme = prim.text('subdivisionScheme') ?? (hasNormals ? 'none' : 'catmullClark');
  return prim.type === 'Mesh' && (scheme === 'catmullClark' || scheme === 'loop');
}

function warnOfLosses(prim: Prim): void {
  if (prim.attribute('points')?.times.length) prim.warn('the animation of its points is not read');
  if (prim.type.endsWith('Curves') && prim.text('type') !== 'linear') {
    prim.warn('a curve is shown as lines between its control points');
  }
}

function assemblePatches(
  prim: Prim,
  patches: Patch[],
  deformers: Deformers,
  arrays: ArrayPool,
): (Mesh | undefined)[] {
  const topology = readTopology(prim);
  if (!topology) return [];
  warnOfLosses(prim);
  const { reading } = prim.stage;
  const checked = new Map<Numbers, Primvar | undefined>();
  const fit = (primvar?: Primvar): Primvar | undefined => {
    if (primvar && !checked.has(primvar.values)) {
      checked.set(primvar.values, fitted(primvar, topology.counts, prim));
    }
    return primvar && checked.get(primvar.values);
  };
  let normal = fit(patches[0].inputs.normal);
  if (isSubdivided(prim, !!normal)) {
    prim.warn('a subdivision surface is shown as its smooth-shaded cage');
    normal ??= { values: smoothNormals(topology), size: 3, interpolation: 'vertex' };
  }
  const assembler = new Assembler(topology, reading, arrays);
  return facesOf(topology, patches).map((faces, index) => {
    const { look, inputs } = patches[index];
    const assembled = assembler.assemble(faces, {
      normal,
      color: fit(inputs.color),
      opacity: fit(inputs.opacity),
      uvs: inputs.uvs.map(fit),
    });
    if (!assembled) return undefined;
    const [mesh, sources] = assembled;
    const { weights, shapes } = deformers;
    if (weights) mesh.influences = influencesOf(weights, sources.points, reading);
    if (shapes.length > 0) {
      mesh.morphTargets = morphTargetsOf(
        shapes,
        topology.counts.vertex,
        sources,
        !!normal,
        reading,
      );
    }
    return look.tangentUvSet === undefined ? mesh : runToEnd(withTangents(mesh, look.tangentUvSet));
  });
}

/** All that a gprim's meshes are made from. */
function sourcesOf(prim: Prim, patches: Patch[], { weights, shapes }: Deformers): unknown[] {
  const sources: unknown[] = [prim.type, weights?.joints, weights?.weights, weights?.jointCount];
  const addPrimvar = (primvar?: Primvar): void => {
    if (primvar) sources.push(primvar.values, primvar.indices, primvar.interpolation);
    else sources.push(undefined);
  };
  for (const name of TOPOLOGY_ATTRIBUTES) sources.push(prim.value(name));
  for (const shape of shapes) sources.push(shape.offsets, shape.normalOffsets, shape.points);
  for (const { faces, look, inputs } of patches) {
    sources.push(faces, look.tangentUvSet);
    addPrimvar(inputs.normal);
    addPrimvar(inputs.color);
    addPrimvar(inputs.opacity);
    inputs.uvs.forEach(addPrimvar);
  }
  return sources;
}

export class Gprims {
  readonly #arrays = new ArrayPool();
  readonly #ids = new Map<unknown, number>();
  readonly #geometries = new Map<string, Geometry>();

  constructor(
    private readonly meshes: MeshData[],
    private readonly looks: Looks,
  ) {}

  /** An index into the model's meshes, unless there is nothing to draw. */
  meshOf(prim: Prim, deformers: Deformers): number | undefined {
    const shape = SHAPES.get(prim.type);
    if (shape) {
      const [key, make] = readShape(prim, shape);
      return this.#add(prim, key, () => [make()], [this.looks.of(prim, prim)], []);
    }
    const patches = this.#patchesOf(prim);
    const key = this.#keyOf(sourcesOf(prim, patches, deformers));
    const looks = patches.map(({ look }) => look);
    const make = (): (Mesh | undefined)[] =>
      assemblePatches(prim, patches, deformers, this.#arrays);
    return this.#add(prim, key, make, looks, deformers.shapes);
  }

  #patchesOf(prim: Prim): Patch[] {
    const normal = findPrimvar(prim, 'primvars:normals', 3) ?? findPrimvar(prim, 'normals', 3);
    const patchOf = (bound: Prim, faces?: Numbers): Patch => {
      const look = this.looks.of(bound, prim);
      const { color, opacity, uvNames } = look;
      // UVs that no map needs yet are kept for one that a script may set.
      const uvs = (uvNames.length > 0 ? uvNames : ['']).map((name) => findUvs(prim, name));
      return { faces, look, inputs: { normal, color, opacity, uvs } };
    };
    const patches: Patch[] = [];
    for (const child of prim.children.values()) {
      if (child.type !== 'GeomSubset' || (child.text('elementType') ?? 'face') !== 'face') continue;
      const isBound = child.text('familyName') === 'materialBind' || child.has('material:binding');
      if (isBound) patches.push(patchOf(child, asNumbers(child.value('indices')) ?? []));
    }
    return [...patches, patchOf(prim)];
  }

  #keyOf(values: unknown[]): string {
    const ids = this.#ids;
    return values.map((value) => ids.get(value) ?? ids.set(value, ids.size).size - 1).join();
  }

  #add(
    { name }: Prim,
    geometryKey: string,
    make: () => (Mesh | undefined)[],
    looks: Look[],
    shapes: MorphShape[],
  ): number | undefined {
    const { meshes, indices } = entryOf(this.#geometries, geometryKey, () => ({
      meshes: make(),
      indices: new Map(),
    }));
    const parts: PartData[] = [];
    meshes.forEach((mesh, index) => {
      if (mesh) parts.push({ mesh, material: this.looks.indexOf(looks[index]) });
    });
    if (parts.length === 0) return undefined;
    const key = parts.map(({ material }) => material).join();
    if (!indices.has(key)) {
      const morphNames = shapes.map((shape) => shape.name);
      indices.set(key, this.meshes.push({ name, parts, morphNames }) - 1);
    }
    return indices.get(key);
  }
}
