import { TaosError } from '../base/errors.js';
import { Download, resolveUrl, type DownloadMeter } from './download.js';
import type { SiblingLoader } from './model-reader.js';

/** A browser fails requests once some thousands are open. */
const MAX_OPEN_FILES = 48;

/** Where a model came from, which is where the files that it names are looked for. */
export interface Origin {
  /** As it was asked for, and after redirects. */
  requestedUrl?: string;
  url?: string;
  /** Looks among the files that came with it. */
  findFile?(uri: string): Blob | undefined;
}

/** The URLs that `uri` may mean, the likeliest first: exporters often leave names unescaped. */
function readingsOf(uri: string, base: string): string[] {
  let path = uri.replaceAll('\\', '/');
  // A path on the author's disk: the file can only be beside the model.
  if (/^([a-z]:\/|file:)/i.test(path)) path = path.slice(path.lastIndexOf('/') + 1);
  const standard = path.replace(/%(?![\da-f]{2})/gi, '%25');
  if (/^([a-z][\w+.-]*:\/\/|\/\/|blob:)/i.test(path)) return [new URL(standard, base).href];
  // A fragment would mean nothing here, so # is likelier to be part of a name.
  const readings = [standard.replaceAll('#', '%23'), standard];
  if (/[%?]/.test(path)) readings.push(path.split('/').map(encodeURIComponent).join('/'));
  const urls = readings.map((reading) => new URL(reading.replace(/^(?!\/)/, './'), base).href);
  return [...new Set(urls)];
}

function urlsOf(uri: string, { url }: Origin, meter: DownloadMeter): string[] {
  const { options } = meter;
  if (/^data:/i.test(uri)) return [uri];
  if (url && !/^(blob|data):/i.test(url)) {
    return readingsOf(uri, url).map((reading) => resolveUrl(reading, options));
  }
  if (/^(https?|blob):/i.test(uri)) return [resolveUrl(uri, options)];
  // Nothing lies beside a blob, but the page may know where the file is.
  const asked = url?.startsWith('blob:') ? url.slice(0, url.lastIndexOf('/') + 1) + uri : uri;
  const mapped = options.mapUrl?.(asked) ?? asked;
  return mapped === asked ? [] : [resolveUrl(mapped, {})];
}

/** The page's headers may hold a secret, which a model must not be able to send elsewhere. */
function requestInitFor(url: string, origin: Origin, given?: RequestInit): RequestInit {
  const home = origin.requestedUrl?.match(/^https?:\/\/[^/]+\//)?.[0];
  const headers = home && url.startsWith(home) ? given?.headers : undefined;
  return { ...given, headers, integrity: undefined, method: undefined, body: undefined };
}

async function open(
  file: Download,
  uri: string,
  origin: Origin,
  meter: DownloadMeter,
): Promise<void> {
  const dropped = /^data:/i.test(uri) ? undefined : origin.findFile?.(uri);
  if (dropped) return file.stream(dropped.stream(), dropped.size);
  let failure: unknown;
  try {
    for (const url of urlsOf(uri, origin, meter)) {
      try {
        return await file.fetch(url, requestInitFor(url, origin, meter.options.requestInit));
      } catch (error) {
        failure ??= error;
        if (!(error instanceof TaosError && error.code === 'network')) break;
      }
    }
  } catch (cause) {
    throw new TaosError('network', `${file.name}: it is not a URL.`, { cause });
  }
  const advice = 'it was not given with the model. Open the files together, or use a .glb';
  throw failure ?? new TaosError('network', `${file.name}: ${advice}.`);
}

export function siblingLoader(model: string, origin: Origin, meter: DownloadMeter): SiblingLoader {
  const waiting: (() => void)[] = [];
  let served = 0;
  let openFiles = 0;
  return async (uri, size) => {
    const name = /^data:/i.test(uri) ? 'A data: URI' : uri.slice(0, 200);
    const file = new Download(`${name} of ${model}`, meter);
    if (size && !/^data:/i.test(uri)) file.expect(size);
    if (++openFiles > MAX_OPEN_FILES) await new Promise<void>((resume) => waiting.push(resume));
    try {
      meter.options.signal?.throwIfAborted();
      await open(file, uri, origin, meter);
      return await file.read();
    } finally {
      file.close();
      openFiles--;
      if (served < waiting.length) waiting[served++]();
    }
  };
}
