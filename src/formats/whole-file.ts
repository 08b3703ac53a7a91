import { follow } from '../base/signals.js';
import { Download, DownloadMeter, nameOfUrl, type KindTest } from './download.js';
import type { LoadOptions } from './load-options.js';
import { resolveUrl } from './request.js';
import { stallError } from './watchdog.js';

/** Gets a file that a scene can be shown without. Rejects with a TaosError or a signal's reason. */
export async function download(
  url: string | URL,
  options: LoadOptions = {},
  isKnown?: KindTest,
): Promise<Uint8Array> {
  const stopper = follow(options.signal, options.requestInit?.signal);
  const meter = new DownloadMeter({ ...options, signal: stopper.signal });
  const file = new Download(nameOfUrl(String(url)), meter, false);
  void meter.watchdog.whenStalled().then(() => options.onStall?.(stallError(file.name).message));
  try {
    await file.fetch(resolveUrl(String(url), options));
    const bytes = await file.readIfKnown(isKnown);
    options.onProgress?.(1);
    return bytes;
  } finally {
    stopper.abort();
  }
}
