// KHR_mesh_quantization, and the 8- and 16-bit colours and UVs of core glTF.
import { entryOf } from '../../../base/maps.js';
import type { Sliced } from '../../../base/sliced.js';
import type { AttributeName } from '../../../geometry/attributes.js';
import { type Mesh, pivotOf } from '../../../geometry/mesh.js';
import {
  areOfKind,
  encodingSetFor,
  INTEGER_KINDS,
  type IntegerKind,
  integerKindOf,
  type IntegerKinds,
  quantize,
} from '../../../geometry/quantization.js';
import type { GltfExtension } from '../extension.js';
import type { GltfFile } from '../gltf-file.js';
import { type PrimitivePlan, SEMANTICS } from '../primitive-plan.js';
import { asObject, isAbsent, isIndex } from '../schema.js';

/** Beside quantised normals, tangents that are floats, as generated ones are, are rounded to this. */
const OTHER_TANGENTS = 'snorm16';

/** For each file, its attributes and the kinds that they are stored as, such as "uv0 unorm16". */
const declared = new WeakMap<GltfFile, Set<string>>();

function declaredKinds({ attributes }: PrimitivePlan, file: GltfFile): IntegerKinds {
  const kinds: IntegerKinds = {};
  for (const { name, own } of SEMANTICS) {
    const index = attributes[own];
    const { componentType, normalized } = asObject(
      isIndex(index, Infinity) && file.list('accessors')[index],
    );
    kinds[name] = integerKindOf(componentType, Boolean(normalized) || name === 'color');
  }
  return kinds;
}

/** The same whether or not tangents come to be generated, so that the JSON can foretell it. */
function completed(kinds: IntegerKinds, hasThirdUvs: boolean): IntegerKinds {
  const tangent = kinds.tangent ?? (kinds.normal && OTHER_TANGENTS);
  // The UV sets after the first are interleaved, and stay floats if there are several.
  const uv1 = hasThirdUvs ? undefined : kinds.uv1;
  return { ...kinds, tangent, uv1, uv2: undefined, uv3: undefined };
}

/** Repairs and decoders may have changed what was declared, so the values themselves decide. */
class KindFinder {
  readonly #found = new Map<AttributeName, Map<Float32Array, IntegerKind | undefined>>();

  constructor(private readonly declared: Set<string>) {}

  *kindsOf(mesh: Mesh): Sliced<IntegerKinds> {
    const { attributes } = mesh;
    const kinds: IntegerKinds = {};
    for (const { name } of SEMANTICS) {
      const values = attributes[name];
      if (!values || (name === 'position' && pivotOf(mesh))) continue;
      const found = entryOf(this.#found, name, () => new Map());
      if (!found.has(values)) found.set(values, yield* this.#kindOf(name, values));
      kinds[name] = found.get(values);
    }
    return completed(kinds, Boolean(attributes.uv2 ?? attributes.uv3));
  }

  *#kindOf(name: AttributeName, values: Float32Array): Sliced<IntegerKind | undefined> {
    for (const kind of INTEGER_KINDS) {
      if (this.declared.has(`${name} ${kind}`) && (yield* areOfKind(values, kind))) return kind;
    }
  }
}

export default {
  primitive(_, plan, file) {
    const kinds = declaredKinds(plan, file);
    const all = entryOf(declared, file, () => new Set());
    for (const [name, kind] of Object.entries(kinds)) if (kind) all.add(`${name} ${kind}`);
    plan.encodingSet = encodingSetFor(completed(kinds, !isAbsent(plan.attributes.TEXCOORD_2)));
  },
  *finish(file, { meshes }) {
    const all = declared.get(file);
    if (!all?.size) return;
    const finder = new KindFinder(all);
    for (const mesh of new Set(meshes.flatMap(({ parts }) => parts.map((part) => part.mesh)))) {
      quantize(mesh, yield* finder.kindsOf(mesh));
      yield;
    }
  },
} satisfies GltfExtension;
