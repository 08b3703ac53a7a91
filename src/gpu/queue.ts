/** Well under a frame, and longer than most waits on a fast GPU, which then pays nothing. */
const POLL_MILLISECONDS = 6;

const waiting = new Map<GPUQueue, number>();
let timer: ReturnType<typeof setTimeout> | undefined;

function poll(): void {
  for (const queue of waiting.keys()) queue.submit([]);
  timer = waiting.size > 0 ? setTimeout(poll, POLL_MILLISECONDS) : undefined;
}

/**
 * Awaits an answer from the GPU, such as `mapAsync`'s. Firefox looks for finished work only on a
 * submit or every 100 ms, so empty submits are made meanwhile.
 */
export async function polled<Result>(queue: GPUQueue, answer: Promise<Result>): Promise<Result> {
  waiting.set(queue, (waiting.get(queue) ?? 0) + 1);
  timer ??= setTimeout(poll, POLL_MILLISECONDS);
  try {
    return await answer;
  } finally {
    const left = waiting.get(queue)! - 1;
    if (left > 0) waiting.set(queue, left);
    else waiting.delete(queue);
  }
}

/** Resolves when all that was submitted has run, or the device is lost. */
export function workDone(queue: GPUQueue): Promise<void> {
  return polled(queue, queue.onSubmittedWorkDone()).catch(() => {});
}
