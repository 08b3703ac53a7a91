import { Download, DownloadMeter, nameOfUrl, resolveUrl } from './download.js';
import type { LoadOptions } from './load-options.js';

/** Aborts when either of the two signals that `options` may hold does. */
export function signalOf({ signal, requestInit }: LoadOptions): AbortSignal | undefined {
  const other = requestInit?.signal ?? undefined;
  return signal && other ? AbortSignal.any([signal, other]) : (signal ?? other);
}

/** Rejects with a TaosError or the reason of a signal. */
export async function download(url: string | URL, options: LoadOptions = {}): Promise<Uint8Array> {
  const meter = new DownloadMeter({ ...options, signal: signalOf(options) });
  const file = new Download(nameOfUrl(String(url)), meter);
  await file.fetch(resolveUrl(String(url), options));
  const bytes = await file.read();
  options.onProgress?.(1);
  return bytes;
}
