import { delay } from './signals.js';

const PAUSES_MILLISECONDS = [100, 300, 900];

/** The one policy for fetching Taos's own files: a few more tries, soon after each other. */
export async function retrying<Result>(attempt: () => Promise<Result>): Promise<Result> {
  for (const pause of PAUSES_MILLISECONDS) {
    try {
      return await attempt();
    } catch {
      await delay(pause);
    }
  }
  return attempt();
}
