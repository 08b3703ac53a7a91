type Given = AbortSignal | null | undefined;

/**
 * A controller that also aborts when any of `signals` does, and for the same reason. Abort it when
 * the work is over: that is what takes its listeners off signals that live on.
 */
export function follow(...signals: Given[]): AbortController {
  const stopper = new AbortController();
  for (const signal of signals) {
    const abort = (): void => stopper.abort(signal!.reason);
    if (signal?.aborted) abort();
    else signal?.addEventListener('abort', abort, { signal: stopper.signal });
  }
  return stopper;
}

/** Settles as `work` does, or rejects with the reason of the first of `signals` to abort. */
export function unlessAborted<Result>(
  work: Result | Promise<Result>,
  ...signals: Given[]
): Promise<Result> {
  const stopper = follow(...signals);
  const { signal } = stopper;
  return new Promise<Result>((resolve, reject) => {
    Promise.resolve(work).then(resolve, reject);
    signal.throwIfAborted();
    signal.onabort = () => reject(signal.reason);
  }).finally(() => stopper.abort());
}

export function delay(milliseconds: number, signal?: AbortSignal): Promise<void> {
  let timer: ReturnType<typeof setTimeout>;
  const over = new Promise<void>((resolve) => (timer = setTimeout(resolve, milliseconds)));
  return unlessAborted(over, signal).finally(() => clearTimeout(timer));
}
