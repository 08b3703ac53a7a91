import { messageOf } from '../base/errors.js';
import { retrying } from '../base/retry.js';
import { serve } from '../base/worker-server.js';
import type { DecoderRequest, Outcome } from './decoder-pool.js';

export async function fetchWasm(url: string): Promise<ArrayBuffer> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`the server answered ${response.status} for ${url}`);
  return response.arrayBuffer();
}

/** Answers a `DecoderPool`. */
export function serveDecoder<Decoder, Job, Result>(
  start: (wasmUrl: string) => Promise<Decoder>,
  decode: (decoder: Decoder, job: Job, transfer: Transferable[]) => Result,
): void {
  let decoder: Decoder | undefined;
  const answer = async (
    { wasmUrl, jobs }: DecoderRequest<Job>,
    transfer: Transferable[],
  ): Promise<Outcome<Result>[]> => {
    decoder ??= await retrying(() => start(wasmUrl!));
    const outcomes: Outcome<Result>[] = [];
    for (const job of jobs) {
      // The rest of a batch is of the same model, which has failed.
      if (!decoder) break;
      try {
        outcomes.push(decode(decoder, job, transfer));
      } catch (error) {
        outcomes.push({ failure: messageOf(error) });
        // Bad data may have left its memory in any state, which the next model must not meet.
        decoder = undefined;
      }
    }
    return jobs.map((_, index) => outcomes[index] ?? outcomes.at(-1)!);
  };
  // One request at a time, so that none starts a second decoder or uses a spoilt one.
  let previous: Promise<unknown> = Promise.resolve();
  serve((request: DecoderRequest<Job>, transfer) => {
    const answered = previous.then(() => answer(request, transfer));
    previous = answered.then(
      () => {},
      () => {},
    );
    return answered;
  });
}
