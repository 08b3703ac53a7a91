import { mat4 } from 'gl-matrix';
import { identityMatrix, mirrors, type Matrix } from '../../base/vectors.js';
import type { ModelData, NodeData } from '../../scene/model-data.js';
import { revealIfBlank } from '../blank/check.js';
import type { ReadContext } from '../model-reader.js';
import { plainMaterial } from '../polygons/plain-material.js';
import { allWith, Chunk, firstWith } from './chunk.js';
import { readMaterial } from './materials.js';
import { readMeshes } from './meshes.js';
import { readPlacements, type Placement } from './placements.js';

const EDITOR = 0x3d3d;
const OBJECT = 0x4000;
const TRIANGLES = 0x4100;
const AXES = 0x4160;
const MATERIAL = 0xafff;
const KEYFRAMER = 0xb000;

/** From the scene, where an object's vertices are given, to its own space. */
function ownSpaceOf(fields: Chunk[]): Matrix {
  const axes = firstWith(fields, AXES)?.floats(12);
  const matrix = identityMatrix().map((value, i) =>
    axes && i % 4 < 3 ? axes[i - (i >> 2)] : value,
  );
  // The keyframer holds a mirrored object's mirroring too.
  if (mirrors(matrix)) mat4.scale(matrix, matrix, [-1, 1, 1]);
  return (mat4.invert(matrix, matrix) as Matrix | null) ?? identityMatrix();
}

/** An object that is used once stays where its vertices are. */
function nodesOf(
  name: string,
  mesh: number,
  fields: Chunk[],
  placements: Placement[] = [],
): NodeData[] {
  if (placements.length < 2) return [{ name, mesh, children: [] }];
  const ownSpace = ownSpaceOf(fields);
  return placements.map((placement) => ({
    name: placement.name ? `${name}.${placement.name}` : name,
    mesh,
    children: [],
    matrix: mat4.multiply(identityMatrix(), placement.matrix, ownSpace) as Matrix,
  }));
}

export async function read3ds(bytes: Uint8Array, context: ReadContext): Promise<ModelData> {
  // Some writers give the outermost chunk a wrong length.
  const sections = new Chunk(0x4d4d, bytes.subarray(6), context).children();
  const editor = firstWith(sections, EDITOR)?.children() ?? [];
  const placements = readPlacements(firstWith(sections, KEYFRAMER)?.children() ?? []);
  const model: ModelData = { ...context.emptyModel(), space: { metersPerUnit: 1, upAxis: 'z' } };
  const { materials, meshes, nodes } = model;
  for (const chunk of allWith(editor, MATERIAL)) materials.push(readMaterial(chunk, context));
  const numbers = new Map<string | undefined, number>(
    materials.map(({ name }, index) => [name, index]),
  );
  const numberOf = (name?: string): number => {
    if (!numbers.has(name))
      numbers.set(name, materials.push(plainMaterial({ name: name ?? '' })) - 1);
    return numbers.get(name)!;
  };

  for (const object of allWith(editor, OBJECT)) {
    if (context.slicer.due) await context.slicer.pause();
    const name = object.text();
    const fields = firstWith(object.children(), TRIANGLES)?.children() ?? [];
    const parts = [...readMeshes(fields, context)].map(([material, mesh]) => ({
      mesh,
      material: numberOf(material),
    }));
    if (parts.length === 0) continue;
    const mesh = meshes.push({ name, parts, morphNames: [] }) - 1;
    for (const node of nodesOf(name, mesh, fields, placements.get(name))) nodes.push(node);
    placements.delete(name);
  }
  if (nodes.length === 0) throw context.error('invalid-model', 'it has no triangles');
  model.scenes.push({ name: '', nodes: [...nodes.keys()] });
  await revealIfBlank(model, context);
  return model;
}
