// Which module goes into which chunk, from the import graph alone:
// 1. The core holds all that the entry imports statically.
// 2. Each target of an `import()` is a feature. The small ones in a folder are one feature together.
// 3. Modules that exactly the same features use are one chunk. A feature does not count as a user
//    of what is always loaded before it. Chunks then form no cycle.
// 4. A chunk that is not worth a request joins one that it would have fetched anyway, but not the
//    controls, which nearly every page has.
// 5. What rule 4 gave to the WebGPU renderer, and only its later passes use, is one chunk beside it.
// 6. What rule 4 gave to the core, and a plain model's page never uses, is one chunk beside it.
// 7. Every model needs scripting, and most the WebGPU renderer, so each is one request, apart from
//    what it shares with the other or with WebGL. A feature that wants a piece finds it there.
// So a module may run before it is wanted, even on a server, and must do no work at its top level.
import { basename, dirname, resolve } from 'node:path';
import { gzipSync } from 'node:zlib';
import { transformSync } from 'esbuild';
import { ROOT } from '../paths.mjs';

export const CORE = 'core';
/** All in bytes, minified and gzipped. */
const SMALL_FEATURE = 2500;
const TINY_CHUNK = 800;
/** Every visitor waits for the core, so only the very smallest join it. */
const TINY_FOR_CORE = 600;
/** Reached by `import()`, but needed by so many first pictures that a round trip would cost more. */
const EAGER = [resolve(ROOT, 'src/formats/gltf/tangents.ts')];
const RENDERER = resolve(ROOT, 'src/render/webgpu-backend.ts');

const WEBGL_RENDERER = resolve(ROOT, 'src/render/webgl/webgl-backend.ts');
const SCRIPTING = resolve(ROOT, 'src/elements/content/scripting.ts');
const CONTROLS = resolve(ROOT, 'src/elements/viewer/controls/controls.ts');
/** The features that a page with a plain model and `camera-controls` fetches under WebGPU. */
const PLAIN_PAGE = [RENDERER, SCRIPTING, CONTROLS];

const stemOf = (id) => basename(id).replace(/\..*/, '');

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    groups.set(key, [...(groups.get(key) ?? []), item]);
  }
  return [...groups.values()];
}

/** `roots` and all that `next` leads to from them. */
function reach(roots, next) {
  const found = new Set(roots);
  for (const item of found) next(item).forEach((other) => found.add(other));
  return found;
}

/** For each target of an `import()`, the modules that are there already whoever asks for it. */
function loadedEarlier(targets, core, { infoOf, importsOf }) {
  const own = new Map(targets.map((id) => [id, reach([id], importsOf)]));
  const everything = reach([...core, ...targets], importsOf);
  const earlier = new Map(targets.map((id) => [id, everything]));
  for (let shrunk = true; shrunk;) {
    shrunk = false;
    for (const [target, before] of earlier) {
      const importers = infoOf(target).dynamicImporters;
      const askers = targets.filter((id) => importers.some((it) => own.get(id).has(it)));
      const isThere = (id) => askers.every((it) => own.get(it).has(id) || earlier.get(it).has(id));
      const fromCore = importers.some((it) => core.has(it));
      const now = [...before].filter((id) => core.has(id) || (!fromCore && isThere(id)));
      shrunk ||= now.length < before.size;
      earlier.set(target, new Set(now));
    }
  }
  return earlier;
}

/** The core, and then the chunks of rules 2 and 3, as `{ name, modules }`. */
function chunksByUsers({ ids, infoOf, importsOf, sizeOf }) {
  const first = ids.filter((id) => infoOf(id).isEntry || EAGER.includes(id));
  const core = reach(first, importsOf);
  const targets = ids.filter((id) => !core.has(id) && infoOf(id).dynamicImporters.length > 0);
  const earlier = loadedEarlier(targets, core, { infoOf, importsOf });
  const lazyFrom = (roots) => [
    ...new Set(
      roots.flatMap((root) =>
        [...reach([root], importsOf)].filter((id) => !earlier.get(root).has(id)),
      ),
    ),
  ];
  const features = groupBy(targets, (id) =>
    sizeOf(lazyFrom([id])) < SMALL_FEATURE ? dirname(id) : id,
  ).map(lazyFrom);
  const usersOf = (id) => features.map((modules) => +modules.includes(id)).join('');
  const nameOf = (modules) => {
    const own = modules.filter((id) => targets.includes(id));
    if (own.length > 1) return basename(dirname(own[0]));
    return stemOf(own[0] ?? modules.reduce((a, b) => (sizeOf([b]) > sizeOf([a]) ? b : a)));
  };
  return [
    { name: CORE, modules: [...core] },
    ...groupBy(lazyFrom(targets), usersOf).map((modules) => ({ name: nameOf(modules), modules })),
  ];
}

/** A chunk, the core, and all the chunks that those import. */
function needsAmong(chunks, importsOf) {
  const chunkOf = (id) => chunks.find(({ modules }) => modules.includes(id));
  return (chunk) =>
    reach([chunk, chunks[0]], ({ modules }) => modules.flatMap(importsOf).map(chunkOf));
}

/** The chunks but the core that hold any of these modules. */
const chunksWith = (chunks, ids) =>
  chunks.slice(1).filter(({ modules }) => ids.some((id) => modules.includes(id)));

/** Rule 4. The host must already need all that its guest does, so that it brings nothing along. */
function mergeTiny(chunks, { importsOf, sizeOf }) {
  const needsOf = needsAmong(chunks, importsOf);
  // These would each weigh on the core, but those of one folder may be worth a request together.
  const leaves = chunks
    .slice(1)
    .filter((chunk) => needsOf(chunk).size === 2 && sizeOf(chunk.modules) < TINY_FOR_CORE);
  for (const [first, ...others] of groupBy(leaves, ({ modules }) => dirname(modules[0]))) {
    const together = [first, ...others].flatMap(({ modules }) => modules);
    if (sizeOf(together) < TINY_CHUNK) continue;
    for (const other of others) first.modules.push(...other.modules.splice(0));
  }
  // A chunk comes after those that it needs, which may have made room for it.
  const ordered = chunks.slice(1).sort((a, b) => needsOf(a).size - needsOf(b).size);
  for (const guest of ordered) {
    const needs = [...needsOf(guest)].filter((chunk) => chunk !== guest);
    const host = needs.find((chunk) => needsOf(chunk).size === needs.length);
    if (host?.modules.includes(CONTROLS)) continue;
    const limit = host === chunks[0] ? TINY_FOR_CORE : TINY_CHUNK;
    if (sizeOf(guest.modules) < limit) host?.modules.push(...guest.modules.splice(0));
  }
  return chunks.filter(({ modules }) => modules.length > 0);
}

/** Rule 5. It costs no round trip, since a chunk is fetched along with those that it needs. */
function relieveRenderer(chunks, { infoOf, importsOf, sizeOf }) {
  const [host] = chunksWith(chunks, [RENDERER]);
  if (!host) return chunks;
  const targets = host.modules.filter((id) => infoOf(id).dynamicImporters.length > 0);
  const needed = reach(targets, importsOf);
  const modules = host.modules.filter((id) => !needed.has(id));
  if (sizeOf(modules) < TINY_CHUNK) return chunks;
  host.modules = host.modules.filter((id) => needed.has(id));
  return [...chunks, { name: 'pass-parts', modules }];
}

/** Rule 6. */
function relieveCore(chunks, { ids, infoOf, importsOf, sizeOf }) {
  const [core] = chunks;
  const plain = chunksWith(chunks, PLAIN_PAGE);
  const first = ids.filter(
    (id) => infoOf(id).isEntry || EAGER.includes(id) || PLAIN_PAGE.includes(id),
  );
  const needed = reach([...first, ...plain.flatMap(({ modules }) => modules)], importsOf);
  const modules = core.modules.filter((id) => !needed.has(id));
  if (sizeOf(modules) < TINY_CHUNK) return chunks;
  core.modules = core.modules.filter((id) => needed.has(id));
  return [...chunks, { name: 'feature-parts', modules }];
}

/** Rule 7. */
function joinEssentials(chunks, { importsOf }) {
  const hosts = chunksWith(chunks, [RENDERER, WEBGL_RENDERER, SCRIPTING]);
  const needs = hosts.map(needsAmong(chunks, importsOf));
  for (const chunk of chunks.slice(1).filter((it) => !hosts.includes(it))) {
    const users = hosts.filter((_, index) => needs[index].has(chunk));
    if (users.length === 1 && !users[0].modules.includes(WEBGL_RENDERER))
      users[0].modules.push(...chunk.modules.splice(0));
  }
  return chunks.filter(({ modules }) => modules.length > 0);
}

/** Maps each module's id to its chunk's name. */
function planChunks({ getModuleIds, getModuleInfo: infoOf }) {
  const minified = new Map();
  const codeOf = (id) => {
    const { code, isIncluded } = infoOf(id);
    if (!minified.has(id)) {
      minified.set(id, isIncluded ? transformSync(code, { minify: true, format: 'esm' }).code : '');
    }
    return minified.get(id);
  };
  const graph = {
    ids: [...getModuleIds()].sort(),
    infoOf,
    importsOf: (id) => infoOf(id).importedIds,
    sizeOf: (modules) => gzipSync(modules.map(codeOf).join('')).length,
  };
  const plan = new Map();
  const chunks = [mergeTiny, relieveRenderer, relieveCore, joinEssentials].reduce(
    (before, rule) => rule(before, graph),
    chunksByUsers(graph),
  );
  for (const namesakes of groupBy(chunks, ({ name }) => name)) {
    namesakes.forEach(({ name, modules }, index) => {
      for (const id of modules) plan.set(id, index ? `${name}${index + 1}` : name);
    });
  }
  return plan;
}

/** Rollup's `manualChunks`. */
export function groupChunks() {
  let plan, planned;
  return (id, graph) => {
    // Each rebuild in watch mode has its own graph.
    if (planned !== graph.getModuleInfo) plan = planChunks(graph);
    planned = graph.getModuleInfo;
    return plan.get(id);
  };
}
