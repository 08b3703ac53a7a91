import { chunkLoader, type LoadChunk } from './chunk-loader.js';
import { CHUNK_TABLE } from './chunk-table.js';
import { messageOf, TaosError } from './errors.js';
import { retrying } from './retry.js';

const loadChunk = chunkLoader(CHUNK_TABLE);

/** A chunk, worker or decoder of Taos did not arrive. The model is not to blame. */
export class OwnFileError extends TaosError {
  constructor(message: string, cause: unknown) {
    super('network', message, { cause });
  }
}

/**
 * Fetches code on demand. Write exactly `lazy(() => import('./x.js'))`: the build turns that into
 * a call of `loadChunk`. A failure is not remembered, so calling again tries again.
 */
export function lazy<Module>(load: (loadChunk: LoadChunk) => Promise<Module>): Promise<Module> {
  return retrying(() => load(loadChunk)).catch((cause: unknown) => {
    // The same message each time lets a warning be raised once.
    const reason = messageOf(cause).replace(/[?&]retry=\d+/, '');
    throw new OwnFileError(`A file of taos-model itself did not load: ${reason}`, cause);
  });
}
