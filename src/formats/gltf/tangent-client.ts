import { inBlocks, type Sliced } from '../../base/sliced.js';
import { WorkerClient } from '../../base/worker-client.js';
import type { AttributeName } from '../../geometry/attributes.js';
import type { Indices, Mesh } from '../../geometry/mesh.js';
import { selectVertices } from '../../geometry/vertices.js';
import type { ReadContext } from '../model-reader.js';
import type { Tangents } from './tangents.worker.js';
import workerUrl from './tangents.worker.js?worker';

const worker = new WorkerClient<Mesh, Tangents>(workerUrl);

/** Posting a view would copy the whole file behind it, in one task. */
function* copyOf<Values extends Float32Array | Indices>(
  values: Values,
  transfer: Transferable[],
): Sliced<Values> {
  const copy = new (values.constructor as new (length: number) => Values)(values.length);
  yield* inBlocks(values.length, (start, end) => copy.set(values.subarray(start, end), start));
  transfer.push(copy.buffer);
  return copy;
}

function* essentialsOf(mesh: Mesh, uvSet: number, transfer: Transferable[]): Sliced<Mesh> {
  const { topology, bounds, attributes, indices } = mesh;
  const position = yield* copyOf(attributes.position, transfer);
  const normal = yield* copyOf(attributes.normal!, transfer);
  const uv0 = yield* copyOf(attributes[`uv${uvSet}` as AttributeName]!, transfer);
  return {
    topology,
    bounds,
    attributes: { position, normal, uv0 },
    indices: indices && (yield* copyOf(indices, transfer)),
  };
}

export async function tangentsFromWorker(
  context: ReadContext,
  mesh: Mesh,
  uvSet: number,
): Promise<Mesh> {
  const transfer: Transferable[] = [];
  const essentials = await context.run(essentialsOf(mesh, uvSet, transfer));
  const { tangent, split } = await worker.call(essentials, transfer);
  if (split)
    mesh = { ...(await context.run(selectVertices(mesh, split.sources))), indices: split.indices };
  return { ...mesh, attributes: { ...mesh.attributes, tangent } };
}
