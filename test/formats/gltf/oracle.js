import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Logger, NodeIO } from '@gltf-transform/core';
import { ALL_EXTENSIONS } from '@gltf-transform/extensions';
import draco from 'draco3dgltf';
import { MeshoptDecoder, MeshoptEncoder } from 'meshoptimizer';
import { hasTestData, TEST_DATA } from '../../../scripts/paths.mjs';

const SEMANTICS = {
  position: 'POSITION',
  normal: 'NORMAL',
  uv0: 'TEXCOORD_0',
  uv1: 'TEXCOORD_1',
  color: 'COLOR_0',
};

export const corpusPath = (path) => join(TEST_DATA, 'corpus', path);
export const corpusGltfs = hasTestData
  ? JSON.parse(readFileSync(corpusPath('index.json'))).filter(({ path }) =>
      /\.gl(b|tf)$/.test(path),
    )
  : [];
export const needsDecoder = ({ extensionsUsed }) => /draco|meshopt/.test(extensionsUsed);

await Promise.all([MeshoptDecoder.ready, MeshoptEncoder.ready]);

/** glTF-Transform: another implementation, to read and write files with. */
export const io = new NodeIO()
  .setLogger(new Logger(Logger.Verbosity.SILENT))
  .registerExtensions(ALL_EXTENSIONS)
  .registerDependencies({
    'draco3d.decoder': await draco.createDecoderModule(),
    'draco3d.encoder': await draco.createEncoderModule(),
    'meshopt.decoder': MeshoptDecoder,
    'meshopt.encoder': MeshoptEncoder,
  });

/**
 * For each primitive, its corner count and a sum over its corners for each attribute, weighted by
 * place so that order matters. Splitting vertices changes neither. It uses nothing outside itself,
 * so that it can run in a page.
 */
export function digest({ meshes }) {
  const sizes = { position: 3, normal: 3, uv0: 2, uv1: 2, color: 4 };
  return meshes.flatMap(({ parts }) =>
    parts.map(({ mesh: { attributes, indices } }) => {
      const sums = { corners: indices?.length ?? attributes.position.length / 3 };
      for (const [name, size] of Object.entries(sizes).filter(([name]) => attributes[name])) {
        sums[name] = 0;
        for (let i = 0; i < sums.corners * size; i++) {
          const corner = Math.floor(i / size);
          sums[name] +=
            attributes[name][(indices?.[corner] ?? corner) * size + (i % size)] * Math.sin(i + 1);
        }
      }
      return sums;
    }),
  );
}

export function floatsOf(accessor, size = accessor.getElementSize()) {
  const values = new Float32Array(accessor.getCount() * size);
  for (let i = 0; i < accessor.getCount(); i++) {
    values.set(accessor.getElement(i, Array(size).fill(1)), i * size);
  }
  return values;
}

/** Compares the `digest` of a model with what the other implementation read. */
export function assertSameGeometry(digests, document, label) {
  const primitives = document
    .getRoot()
    .listMeshes()
    .flatMap((mesh) => mesh.listPrimitives());
  assert.equal(digests.length, primitives.length, label);
  primitives.forEach((primitive, index) => {
    // It keeps strips, fans and loops as they are.
    if (![0, 1, 4].includes(primitive.getMode())) return;
    const attributes = {};
    for (const [name, semantic] of Object.entries(SEMANTICS)) {
      const accessor = primitive.getAttribute(semantic);
      if (accessor) attributes[name] = floatsOf(accessor, name === 'color' ? 4 : undefined);
    }
    const mesh = { attributes, indices: primitive.getIndices()?.getArray() };
    const [expected] = digest({ meshes: [{ parts: [{ mesh }] }] });
    for (const [name, sum] of Object.entries(expected)) {
      const found = digests[index][name];
      assert.ok(
        Math.abs(found - sum) < 1e-4,
        `${label}, primitive ${index}, ${name}: ${found}, not ${sum}`,
      );
    }
  });
}
