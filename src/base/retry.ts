import { delay } from './signals.js';

/** The wait before each further try, for a page's files and for Taos's own. */
export const RETRY_MILLISECONDS: readonly number[] = [300, 1200];

/** For a chunk, a worker or a decoder, whose failure does not say if it will pass. */
export async function retrying<Result>(attempt: () => Promise<Result>): Promise<Result> {
  for (const pause of RETRY_MILLISECONDS) {
    try {
      return await attempt();
    } catch {
      await delay(pause);
    }
  }
  return attempt();
}
