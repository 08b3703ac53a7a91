// Most browsers remember a failed `import()` for its URL, so another try needs another URL. That
// cannot reach a file's static imports, and would run a file twice. So in the build a chunk imports
// no chunk but the core: it is a function that takes the others' exports and returns its own.
// See scripts/build/link-chunks.mjs.

/** Resolves to the exports of the chunk with this name. */
export type LoadChunk = (name: string) => Promise<object>;

interface ChunkFile {
  default(...imports: object[]): object;
}

/** For each chunk, a plain `import()` that a user's bundler can follow, and the chunks it needs. */
export type ChunkTable = Record<string, [load: () => Promise<ChunkFile>, needs: string[]]>;

/** Does `work` once for each name, and again only if it failed. */
function onceEach<Result>(
  work: (name: string) => Promise<Result>,
): (name: string) => Promise<Result> {
  const results = new Map<string, Promise<Result>>();
  return (name) => {
    if (!results.has(name)) {
      const result = work(name);
      results.set(name, result);
      result.catch(() => results.delete(name));
    }
    return results.get(name)!;
  };
}

/**
 * The URL is read from the function, since a user's bundler renames the file and Safari's error
 * does not name it. A bundler that has replaced `import()` with its own loader is just asked again.
 */
function importAfresh(load: () => Promise<ChunkFile>, failures: number): Promise<ChunkFile> {
  const path = /\bimport\(\s*["'`]([^"'`]+)/.exec(String(load))?.[1];
  if (!path) return load();
  const mark = path.includes('?') ? '&' : '?';
  return import(/* webpackIgnore: true */ /* @vite-ignore */ `${path}${mark}retry=${failures}`);
}

export function chunkLoader(table: ChunkTable): LoadChunk {
  const tries = new Map<string, number>();
  const fetchChunk = onceEach((name) => {
    const [load] = table[name];
    const failures = tries.get(name) ?? 0;
    tries.set(name, failures + 1);
    return failures ? importAfresh(load, failures) : load();
  });
  const loadChunk: LoadChunk = onceEach(async (name) => {
    const [, needs] = table[name];
    const [file, ...imports] = await Promise.all([fetchChunk(name), ...needs.map(loadChunk)]);
    return file.default(...imports);
  });
  return loadChunk;
}
