import { inBlocks, type Sliced } from '../../base/sliced.js';
import {
  describeAccessor,
  readAccessor,
  WIDE_INDICES,
  type Accessor,
  type Numbers,
  type Reading,
} from './accessors.js';
import type { GltfExtension } from './extension.js';
import type { GltfFile } from './gltf-file.js';
import { asObject, type Json } from './schema.js';

function* applySparse(
  file: GltfFile,
  accessor: Accessor,
  reading: Reading,
  values: Numbers,
): Sliced {
  const sparse = asObject(accessor.json.sparse);
  const place = `${accessor.place}.sparse`;
  const { type, componentType } = accessor.json;
  const describePart = (json: unknown, more: Json): Accessor =>
    describeAccessor(
      file,
      { ...asObject(json), ...more, count: sparse.count, sparse: null },
      place,
    );
  const targets = yield* readAccessor(
    file,
    describePart(sparse.indices, { type: 'SCALAR' }),
    WIDE_INDICES,
  );
  const changed = describePart(sparse.values, { type, componentType });
  const changes = yield* readAccessor(file, changed, { ...reading, packed: true });
  const { size } = reading;
  yield* inBlocks(targets.length, (start, end) => {
    for (let i = start; i < end; i++) {
      if (targets[i] >= accessor.count) {
        throw file.invalid(
          place,
          `index ${targets[i]} is out of range: there are ${accessor.count}`,
        );
      }
      for (let part = 0; part < size; part++) {
        values[targets[i] * size + part] = changes[i * size + part];
      }
    }
  });
}

export default { applySparse } satisfies GltfExtension;
