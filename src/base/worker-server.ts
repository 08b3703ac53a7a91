import { messageOf } from './errors.js';

export type WorkerReply<Result> = { id: number; result: Result } | { id: number; error: string };

/**
 * Answers a `WorkerClient`, after a first message that says it has started. Buffers that the
 * handler adds to `transfer` move without a copy.
 */
export function serve<Request, Result>(
  handle: (request: Request, transfer: Transferable[]) => Result | Promise<Result>,
): void {
  self.onmessage = async ({ data }: MessageEvent<{ id: number; request: Request }>) => {
    const transfer: Transferable[] = [];
    try {
      const result = await handle(data.request, transfer);
      self.postMessage({ id: data.id, result }, { transfer });
    } catch (error) {
      self.postMessage({ id: data.id, error: messageOf(error) });
    }
  };
  self.postMessage('started');
}
