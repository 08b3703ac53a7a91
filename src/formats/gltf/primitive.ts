import { inBlocks, type Sliced } from '../../base/sliced.js';
import { VERTEX_ATTRIBUTES } from '../../geometry/attributes.js';
import { emptyBounds, includePoint, sizeOf, type Bounds } from '../../geometry/bounds.js';
import type { Attributes, Mesh } from '../../geometry/mesh.js';
import { areFinite, type FloatOptions, type IndexList } from './accessor-cache.js';
import { accessorAt, type Accessor } from './accessors.js';
import type { GltfFile } from './gltf-file.js';
import { semanticOf, SEMANTICS, topologyOf, type PrimitivePlan } from './primitive-plan.js';
import { asList, isAbsent } from './schema.js';

const UNCHECKED: FloatOptions = { unchecked: true };
const COLOR: FloatOptions = { fill: 1, fractions: true };
/** A tangent written without its w is taken to be right-handed. */
const TANGENT: FloatOptions = { fill: 1 };

/** Each vertex attribute of a primitive must have a value for every position. */
export function* readVertexValues(
  file: GltfFile,
  index: unknown,
  vertexCount: number,
  size: number,
  place: string,
  options?: FloatOptions,
): Sliced<Float32Array | undefined> {
  const accessor = accessorAt(file, index, place);
  if (accessor.count < vertexCount) {
    file.leftOut(place, 'an attribute has fewer values than POSITION');
    return undefined;
  }
  const values = yield* file.read.floats(accessor, size, options);
  if (accessor.count === vertexCount) return values;
  file.repaired(place, 'an attribute has more values than POSITION');
  return values.subarray(0, vertexCount * size);
}

/** Of the vertices that are drawn: many primitives may each use a little of one big accessor. */
function* measure(positions: Float32Array, indices?: IndexList): Sliced<Bounds> {
  const bounds = emptyBounds();
  const first = indices?.lowest ?? 0;
  const span = indices ? indices.highest + 1 - first : positions.length / 3;
  const scattered = indices && indices.values.length < span ? indices.values : undefined;
  yield* inBlocks(scattered?.length ?? span, (start, end) => {
    for (let i = start; i < end; i++) {
      const at = (scattered ? scattered[i] : first + i) * 3;
      includePoint(bounds, positions[at], positions[at + 1], positions[at + 2]);
    }
  });
  return bounds;
}

/** Bounds are always measured. This only tells the author that other viewers may be misled. */
function checkDeclaredBounds(file: GltfFile, { json, place }: Accessor, bounds: Bounds): void {
  const slack = 0.05 * Math.max(...sizeOf(bounds)) + 1e-4;
  const holds = (axis: number): boolean => {
    const min = asList(json.min)[axis];
    const max = asList(json.max)[axis];
    if (typeof min !== 'number' || typeof max !== 'number') return false;
    return (
      !!json.normalized || (min <= bounds.min[axis] + slack && max >= bounds.max[axis] - slack)
    );
  };
  if (!(holds(0) && holds(1) && holds(2))) {
    file.repaired(place, 'its min and max are missing or wrong, so they are measured');
  }
}

/** The primitive as it is stored: strips, fans and broken vertices are still to be dealt with. */
export function* readPrimitive(file: GltfFile, plan: PrimitivePlan): Sliced<Mesh | undefined> {
  const { place } = plan;
  const accessor = accessorAt(file, plan.attributes.POSITION, `${place}.attributes.POSITION`);
  const vertexCount = accessor.count;
  if (accessor.components < 2 || accessor.components > 4) {
    throw file.invalid(accessor.place, 'it is a POSITION, but not a VEC3');
  }
  const indices = isAbsent(plan.indices)
    ? undefined
    : yield* file.read.indices(accessorAt(file, plan.indices, `${place}.indices`));
  if (vertexCount === 0 || indices?.values.length === 0) return undefined;
  if (indices && indices.highest >= vertexCount) {
    const cause = `index ${indices.highest} is out of range: there are ${vertexCount} vertices`;
    throw file.invalid(`${place}.indices`, cause);
  }
  const position = yield* file.read.floats(accessor, 3, UNCHECKED);
  const attributes: Attributes = { position };
  for (const { name, own } of SEMANTICS) {
    const semantic = name !== 'position' && semanticOf(plan, name, own);
    if (!semantic || (name === 'tangent' && !attributes.normal)) continue;
    const values = yield* readVertexValues(
      file,
      plan.attributes[semantic],
      vertexCount,
      VERTEX_ATTRIBUTES[name].components,
      `${place}.attributes.${semantic}`,
      name === 'color' ? COLOR : name === 'tangent' ? TANGENT : undefined,
    );
    if (values) attributes[name] = values;
  }
  const bounds = yield* measure(position, indices);
  checkDeclaredBounds(file, accessor, bounds);
  return { topology: topologyOf(plan), attributes, indices: indices?.values, bounds };
}

/** Whether every position is finite and every direction has a length. `sound` holds those seen. */
export function* isSound({ attributes }: Mesh, sound?: Set<Float32Array>): Sliced<boolean> {
  for (const name of ['position', 'normal', 'tangent'] as const) {
    const values = attributes[name];
    if (!values || sound?.has(values)) continue;
    const size = VERTEX_ATTRIBUTES[name].components;
    let holds = true;
    yield* inBlocks(values.length, (start, end) => {
      if (name === 'position') holds &&= areFinite(values, start, end);
      else {
        for (let i = start; i < end; i += size) {
          if (values[i] === 0 && values[i + 1] === 0 && values[i + 2] === 0) holds = false;
        }
      }
    });
    if (!holds) return false;
    sound?.add(values);
  }
  return true;
}
