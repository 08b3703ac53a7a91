// How frames treat code that they can do without.
import { OwnFileError } from '../base/lazy.js';

const PATIENCE_MILLISECONDS = 5000;
const RETRY_MILLISECONDS = 2000;

/** Rejects if the code takes longer than frames should wait. */
export function withinPatience(arrival: Promise<void>): Promise<void> {
  return new Promise((resolve, reject) => {
    const error = new OwnFileError('Its code is slow to arrive.', undefined);
    const timer = setTimeout(reject, PATIENCE_MILLISECONDS, error);
    void arrival.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/** Until code that failed is asked for again. */
export function retryPause(earlierFailures: number): number {
  return RETRY_MILLISECONDS * 2 ** earlierFailures;
}
