import { messageOf, TaosError } from './errors.js';

/** Fetches a chunk of Taos's own code. Its failure is typed, so that it is not blamed on the model. */
export function lazy<Module>(load: () => Promise<Module>): Promise<Module> {
  return load().catch((cause: unknown) => {
    const message = `A file of taos-model itself did not load: ${messageOf(cause)}`;
    throw new TaosError('network', message, { cause });
  });
}
