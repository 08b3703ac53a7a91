// What each download is sent with, and which downloads may stand in for each other.
import { TaosError } from '../base/errors.js';
import { limitsOf, type LoadOptions } from './load-options.js';

/** A `home` that no URL has. */
const NOWHERE = '';

function absolute(url: string): string | undefined {
  // Parsing a long data URL would block the page.
  if (/^data:/i.test(url)) return url;
  try {
    return new URL(url, globalThis.document?.baseURI ?? globalThis.location?.href).href;
  } catch {
    return undefined;
  }
}

/** The absolute URL to fetch for one that the page gave. */
export function resolveUrl(url: string, { mapUrl }: LoadOptions): string {
  const mapped = mapUrl?.(url) ?? url;
  const resolved = absolute(mapped);
  if (!resolved) throw new TaosError('network', `"${mapped}" is not a URL.`);
  return resolved;
}

/** Undefined unless the absolute `url` is on a server. */
export function originOf(url = ''): string | undefined {
  return /^https?:/.test(url) ? new URL(url).origin : undefined;
}

/** The `home` of what a page shows beside the model at `url`: its origin, or else the page's. */
export function homeBeside(url: string | undefined, { requestInit, mapUrl }: LoadOptions): string {
  // A mapping may make an object URL at each call, so it is asked only if the answer matters.
  if (!requestInit?.headers) return NOWHERE;
  try {
    return originOf(url && resolveUrl(url, { mapUrl })) ?? globalThis.origin;
  } catch {
    return NOWHERE;
  }
}

/** The `home` of the files that a model names. One that got no headers has none to pass on. */
export function homeWithin(url: string | undefined, { home }: LoadOptions): string {
  const origin = originOf(url);
  return origin && origin === (home ?? origin) ? origin : NOWHERE;
}

/** What is left of `requestInit` for a file at `origin`. Its headers may hold a secret. */
export function requestInitFor(
  origin: string | undefined,
  { requestInit, home }: LoadOptions,
): RequestInit {
  if (home === undefined) return { ...requestInit };
  const headers = origin === home ? requestInit?.headers : undefined;
  return { ...requestInit, headers, integrity: undefined, method: undefined, body: undefined };
}

export function isRepeatable({ method = 'GET' }: RequestInit): boolean {
  return /^get$/i.test(method);
}

export interface CacheUse {
  /** Equal for requests that the server and the limits would treat alike. */
  key: string;
  /** Whether an earlier download will do, and whether this one may be kept for others. */
  reads: boolean;
  writes: boolean;
}

let unshared = 0;

/** How a cache of Taos's own may serve a request. */
export function cacheUseOf(url: string, options: LoadOptions): CacheUse {
  const init = requestInitFor(options.home, options);
  const { cache = 'default', credentials = 'same-origin', integrity, mode, redirect } = init;
  try {
    const headers = [...new Headers(init.headers)];
    const sent = [headers, headers.length && options.home, init.referrer, init.referrerPolicy];
    const terms = [sent, credentials, integrity, mode, redirect, limitsOf(options)];
    const key = JSON.stringify([terms, options.units, options.upAxis]) + (absolute(url) ?? url);
    const writes = isRepeatable(init) && cache !== 'no-store';
    return { key, writes, reads: writes && cache !== 'reload' && cache !== 'no-cache' };
  } catch {
    // The headers are not valid, as the download will say.
    return { key: String(unshared++), reads: false, writes: false };
  }
}
