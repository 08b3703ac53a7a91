import { zipSync } from 'fflate';

/** `files` has text or bytes by path. Level 0 stores them as they are. */
export function zipOf(files, level = 6) {
  const entries = Object.entries(files).map(([path, body]) => [path, Buffer.from(body)]);
  return zipSync(Object.fromEntries(entries), { level, mtime: '2020-01-02' });
}
