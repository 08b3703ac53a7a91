/** Without case, "." or "..", and in one Unicode form, since macOS decomposes accents. */
export function normalizePath(path: string): string {
  const segments: string[] = [];
  for (const segment of path.normalize().toLowerCase().split(/[\\/]/)) {
    if (segment === '..') segments.pop();
    else if (segment && segment !== '.') segments.push(segment);
  }
  return segments.join('/');
}

export const lastSegment = (path: string): string => path.slice(path.lastIndexOf('/') + 1);
