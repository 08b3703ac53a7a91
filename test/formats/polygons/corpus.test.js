import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { OBJLoader } from 'three/addons/loaders/OBJLoader.js';
import { PLYLoader } from 'three/addons/loaders/PLYLoader.js';
import { STLLoader } from 'three/addons/loaders/STLLoader.js';
import { listFiles, TEST_DATA } from '../../../scripts/paths.mjs';
import { boundsOfPositions } from '../../../src/geometry/bounds.js';
import { assertNear } from '../../support/model-data.js';
import { cornersOf, partsOf, read } from '../../support/polygon-files.js';
import { needsTestData } from '../../support/site.js';

const ORACLES = {
  obj: (bytes) =>
    new OBJLoader().parse(new TextDecoder().decode(bytes)).children.map(({ geometry }) => geometry),
  stl: (bytes) => [new STLLoader().parse(bytes.buffer)],
  ply: (bytes) => [new PLYLoader().parse(bytes.buffer)],
};

test(
  "the corpus's OBJ, STL and PLY files have the extent and size that three finds",
  needsTestData,
  async () => {
    const paths = listFiles(join(TEST_DATA, 'corpus'), '').filter((path) =>
      /\.(obj|stl|ply)$/i.test(path),
    );
    assert.ok(paths.length > 0);
    for (const path of paths) {
      const bytes = new Uint8Array(readFileSync(path));
      const model = await read(bytes);
      // Three cannot read a file that lost bytes.
      if (/line endings/.test(model.warnings[0]?.message)) continue;
      const ours = partsOf(model).flatMap(({ mesh }) => cornersOf(mesh).flat());
      const theirs = ORACLES[path.slice(-3).toLowerCase()](bytes).flatMap((geometry) => [
        ...(geometry.index ? geometry.toNonIndexed() : geometry).attributes.position.array,
      ]);
      const [ourBox, theirBox] = [ours, theirs].map((positions) =>
        Object.values(boundsOfPositions(positions)).flat(),
      );
      assertNear(ourBox, theirBox, 1e-4);
      assert.equal(ours.length, theirs.length, path);
    }
  },
);

test('a large file is read in slices, and can be aborted between them', async () => {
  // One vertex with ever new UVs is the worst case for finding equal corners.
  const text = `v 0 0 0\nv 1 0 0\nv 0 1 0\ns 1\n${'vt 0.5 0.5\nf 1/-1 2/-1 3/-1\n'.repeat(100_000)}`;
  let turns = 0;
  const timer = setInterval(() => turns++);
  const model = await read(text).finally(() => clearInterval(timer));
  assert.equal(partsOf(model)[0].mesh.attributes.position.length, 900_000);
  assert.ok(turns > 1);
  await assert.rejects(read(text, {}, { signal: AbortSignal.timeout(1) }), {
    name: 'TimeoutError',
  });
});
