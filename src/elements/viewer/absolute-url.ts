/** Undefined for no URL, and for a malformed one. */
export function absolute(url: string | null): URL | undefined {
  try {
    return url ? new URL(url, document.baseURI) : undefined;
  } catch {
    return undefined;
  }
}
