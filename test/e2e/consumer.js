// A user's project, outside the checkout, with the package installed in it.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { DIST, ROOT, TEST_DATA } from '../../scripts/paths.mjs';

/** Returns the output, which a failure's message holds too. */
export function run(folder, program, ...args) {
  // npm hands its settings to what it runs, and they would follow into the other project.
  const env = Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^(npm_(package|lifecycle|config_local)|TAOS_|NODE_TEST)/.test(name),
    ),
  );
  try {
    return execFileSync(program, args, { cwd: folder, env, encoding: 'utf8', stdio: 'pipe' });
  } catch (error) {
    throw new Error(`${program} ${args.join(' ')}\n${error.stdout}${error.stderr}`, {
      cause: error,
    });
  }
}

export function writeFiles(folder, files) {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
}

/** Packs the present build, which `npm pack` in the checkout would make anew. */
export function pack(folder) {
  const manifest = JSON.parse(readFileSync(join(ROOT, 'package.json')));
  delete manifest.scripts.prepare;
  writeFiles(folder, { 'package.json': JSON.stringify(manifest) });
  cpSync(join(ROOT, 'LICENSE'), join(folder, 'LICENSE'));
  cpSync(DIST, join(folder, 'dist'), { recursive: true });
  return join(folder, run(folder, 'npm', 'pack', '--silent').trim());
}

/** Makes a project that depends on `source`, a tarball or a git URL. */
export function install(folder, source) {
  writeFiles(folder, { 'package.json': '{ "private": true, "type": "module" }' });
  run(folder, 'npm', 'install', '--prefer-offline', source);
  return join(folder, 'node_modules/taos-model');
}

/** Lends the project some of our development dependencies. */
export function lend(folder, names) {
  for (const name of names) {
    const link = join(folder, 'node_modules', name);
    mkdirSync(dirname(link), { recursive: true });
    symlinkSync(join(ROOT, 'node_modules', name), link, 'junction');
  }
}

/** A glTF with Draco geometry and a KTX2 texture, both from the corpus. */
export function compressedModel() {
  const duck = 'corpus/khronos/Duck-Draco';
  const gltf = JSON.parse(readFileSync(join(TEST_DATA, duck, 'Duck.gltf')));
  gltf.buffers[0].uri = `/test-data/${duck}/${gltf.buffers[0].uri}`;
  gltf.images = [
    { uri: '/test-data/corpus/khronos/AnisotropyBarnLamp-KTX2/AnisotropyBarnLamp_basecolor.ktx2' },
  ];
  gltf.textures = [{ extensions: { KHR_texture_basisu: { source: 0 } } }];
  for (const list of [gltf.extensionsUsed, gltf.extensionsRequired])
    list.push('KHR_texture_basisu');
  return JSON.stringify(gltf);
}

/** Fails the first request for the hotspots' code, whatever the bundler has called it. */
export async function assertRetriesChunk(page) {
  const asked = [];
  await page.setRequestInterception(true);
  page.on('request', (request) =>
    asked.push(request.url()) === 1 ? request.respond({ status: 503 }) : request.continue(),
  );
  const found = await page.$eval('taos-model', async (viewer) => {
    viewer.append(Object.assign(document.createElement('button'), { slot: 'hotspot-a' }));
    await viewer.whenSettled();
    return !!viewer.queryHotspot('hotspot-a');
  });
  assert.ok(found && asked.length > 1, `no hotspot after asking for ${asked}`);
  return asked;
}
