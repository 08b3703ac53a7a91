// All of a reading that needs no page, and so can run in a worker.
import type { Reading } from '../reading.js';
import { LayerStacks, type LayerFile, type LayerOutcome } from './layer-stacks.js';
import { ModelBuilder, type UsdModel } from './model-builder.js';
import { composeStage } from './stage.js';

/** What a round of layers counts towards `maxDepth`. A server may answer any path with one more. */
const ROUND_DEPTH = 16;

/** Gets a layer by its path from the model's folder. */
export type LayerLoader = (path: string) => Promise<LayerOutcome>;

export async function readStage(
  root: LayerFile,
  load: LayerLoader,
  reading: Reading,
): Promise<UsdModel> {
  const stacks = new LayerStacks(root, reading);
  let stage;
  // Only composing tells which layers are needed: a variant that is not chosen costs no download.
  for (let round = 1; !(stage = await reading.run(composeStage(stacks, reading))); round++) {
    reading.check('maxDepth', round * ROUND_DEPTH);
    const paths = [...stacks.wanted];
    const outcomes = await Promise.all(paths.map(load));
    outcomes.forEach((outcome, index) => stacks.add(paths[index], outcome));
  }
  for (const purpose of ['render', 'proxy']) {
    const built = await reading.run(new ModelBuilder(stage, stacks.root, purpose).build());
    if (built.model.meshes.length > 0) return built;
  }
  const [first] = reading.warnings;
  const cause = first ? ` (${first.message.replace(/\.$/, '')})` : '';
  throw reading.error('invalid-model', `it has nothing to draw${cause}`);
}
