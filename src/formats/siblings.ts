import { TaosError } from '../base/errors.js';
import { lazy } from '../base/lazy.js';
import { follow } from '../base/signals.js';
import { Download, type DownloadMeter, type KindTest } from './download.js';
import type { LoadOptions } from './load-options.js';
import { homeWithin, resolveUrl } from './request.js';
import { isRefusedForNow } from './transfer.js';

export interface SiblingRequest {
  /** What the model says that it holds. */
  size?: number;
  isKnown?: KindTest;
  /** Hears that it was found under its bare name, although the model names another place. */
  onStray?(): void;
}

/** Gets a file that the model names. */
export type SiblingLoader = (uri: string, request: SiblingRequest) => Promise<Uint8Array>;

/** Drops a file's request, unless most of it is in, and makes it again after `until`. */
export type PutOff = (until: Promise<void>) => void;

/** A file that came with the model, in a folder or an archive. */
export interface GivenFile {
  feed(download: Download): void | Promise<void>;
}

type Place = [place: string | GivenFile, isStray: boolean];

/** A browser fails requests once some thousands are open. */
const MAX_OPEN_FILES = 48;

/** Where a model came from, which is where the files that it names are looked for. */
export interface Origin {
  /** As it was asked for, and after redirects. */
  requestedUrl?: string;
  url?: string;
  /** Looks among the files that came with it. */
  findFile?(uri: string): GivenFile | undefined;
}

const ABSOLUTE = /^(https?:\/\/|\/\/|blob:)/i;
/** A drive, a network share, or a scheme that cannot be fetched. */
const ON_A_DISK = /^([a-z]:([\\/]|%5c)|file:|\\\\|(?!https?:)[a-z][\w+.-]*:\/\/)/i;

/** The bare name is all that such a path can mean, and so is no guess. */
const ON_A_DRIVE = /^([a-z]:[\\/]|file:)/i;

/** Where a file may be: at the place that the model names, or under its bare name beside it. */
function pathsOf(uri: string): string[] {
  const path = uri.replaceAll('\\', '/');
  if (/^blob:/i.test(uri)) return [uri];
  const bare = (ABSOLUTE.test(uri) ? path.split('?')[0] : path).split(/\/|%5c/i).pop()!;
  return [...(ON_A_DISK.test(uri) ? [] : [path]), bare].filter(Boolean);
}

/** The URLs that a path may mean, the likeliest first: exporters often leave names unescaped. */
function readingsOf(path: string, base: string): string[] {
  const standard = path.replace(/%(?![\da-f]{2})/gi, '%25');
  if (ABSOLUTE.test(path)) return [new URL(standard, base).href];
  // A fragment would mean nothing here, so # is likelier to be part of a name.
  const readings = [standard.replaceAll('#', '%23'), standard];
  if (/[%?]/.test(path)) readings.push(path.split('/').map(encodeURIComponent).join('/'));
  return readings.map((reading) => new URL(reading.replace(/^(?!\/)/, './'), base).href);
}

/** One at a time, so that the page's mapping is asked only for those that are tried. */
function* placesOf(uri: string, origin: Origin, options: LoadOptions): Generator<Place> {
  const { url } = origin;
  const given = /^data:/i.test(uri) ? uri : origin.findFile?.(uri);
  if (given) return yield [given, false];
  if (url && !/^(blob|data):/i.test(url)) {
    const readings = pathsOf(uri).map((path) => readingsOf(path, url));
    const named = ON_A_DISK.test(uri) && !ON_A_DRIVE.test(uri) ? [] : readings[0];
    for (const reading of new Set(readings.flat())) {
      yield [resolveUrl(reading, options), !named.includes(reading)];
    }
    return;
  }
  if (/^(https?|blob):/i.test(uri)) return yield [resolveUrl(uri, options), false];
  // Nothing lies beside a blob, but the page may know where the file is.
  const folder = url?.startsWith('blob:') ? url.slice(0, url.lastIndexOf('/') + 1) : '';
  for (const path of new Set([uri, ...pathsOf(uri)])) {
    const mapped = options.mapUrl?.(folder + path) ?? folder + path;
    if (mapped !== folder + path) yield [resolveUrl(mapped, {}), path !== uri];
  }
}

/** Many servers answer a wrong path with a page, and call it a success. */
async function isPage(bytes: Uint8Array): Promise<boolean> {
  if (!/^\s*</.test(new TextDecoder().decode(bytes.subarray(0, 64)))) return false;
  return !!(await lazy(() => import('./sniff.js'))).describeStandIn(bytes);
}

export function siblingLoader(
  model: string,
  origin: Origin,
  meter: DownloadMeter,
  underWay: Map<string, PutOff>,
): SiblingLoader {
  const options = { ...meter.options, home: homeWithin(origin.requestedUrl, meter.options) };
  const waiting: (() => void)[] = [];
  let served = 0;
  let openFiles = 0;

  /** Tries each place in turn. If none has the file, the first one's answer is the outcome. */
  async function find(
    uri: string,
    request: SiblingRequest,
    first: Download,
    create: () => Download,
    signal: AbortSignal,
  ): Promise<Uint8Array> {
    let outcome: { page: Uint8Array } | { error: unknown } | undefined;
    try {
      for (const [place, isStray] of placesOf(uri, origin, options)) {
        const file = outcome ? create() : first;
        try {
          if (typeof place === 'string') await file.fetch(place, { ...options, signal });
          else await place.feed(file);
          const bytes = await file.readIfKnown(request.isKnown);
          if (!(await isPage(bytes))) {
            if (isStray) request.onStray?.();
            return bytes;
          }
          outcome ??= { page: bytes };
        } catch (error) {
          // Once a place has shown that it may have the file, a namesake elsewhere will not do.
          const missing = error instanceof TaosError && error.code === 'network' && !file.url;
          if (!missing || isRefusedForNow(error)) {
            file.discard();
            outcome = { error };
            break;
          }
          outcome ??= { error };
        }
        file.discard();
      }
    } catch (cause) {
      const notUrl = new TaosError('network', `${first.name}: it is not a URL.`, { cause });
      outcome ??= { error: notUrl };
    }
    const advice = 'it was not given with the model. Open the files together, or use a .glb';
    outcome ??= { error: new TaosError('network', `${first.name}: ${advice}.`) };
    if ('error' in outcome) throw outcome.error;
    options.onIncomplete?.();
    return outcome.page;
  }

  async function load(
    uri: string,
    request: SiblingRequest,
    after?: { until: Promise<void>; size: number },
  ): Promise<Uint8Array> {
    const embedded = /^data:/i.test(uri);
    const name = `${embedded ? 'A data: URI' : uri.slice(0, 200)} of ${model}`;
    let latest: Download;
    const create = (): Download => (latest = new Download(name, meter, request.size !== undefined));
    const file = create();
    const size = request.size ?? after?.size;
    if (size && !embedded) file.expect(size);

    const stopper = follow(options.signal);
    let again: typeof after;
    // A file that is put off holds no place among the open ones, as those before it may need one.
    if (after) await after.until;
    else if (!embedded) {
      underWay.set(uri, (until) => {
        if (latest.received > latest.leastSize / 2) return;
        again ??= { until, size: latest.leastSize };
        stopper.abort();
      });
    }
    if (++openFiles > MAX_OPEN_FILES) await new Promise<void>((resume) => waiting.push(resume));
    try {
      stopper.signal.throwIfAborted();
      return await find(uri, request, file, create, stopper.signal);
    } catch (error) {
      if (!again) throw error;
    } finally {
      underWay.delete(uri);
      stopper.abort();
      file.close();
      openFiles--;
      if (served < waiting.length) waiting[served++]();
    }
    return load(uri, request, again);
  }

  return load;
}
