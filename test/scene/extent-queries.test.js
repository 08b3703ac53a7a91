import { it } from 'node:test';
import { vec3 } from 'gl-matrix';
import { torus, unwrap } from '../../src/geometry/index.js';
import { Extent } from '../../src/scene/extent.js';
import { assertNear } from '../support/model-data.js';
import { nodeOf, randomSource } from '../support/spatial.js';

it('measures a large mesh about many centres, as it stood when the extent was made', async () => {
  const random = randomSource();
  const mesh = unwrap(torus(2, 0.5, 64, 128));
  const node = nodeOf(mesh)
    .setScale([1, 2, 3])
    .setRotation([0.6, 0, 0, 0.8])
    .setPosition([5, 0, 0]);
  const extent = new Extent(node);
  const { position } = mesh.attributes;
  const vertices = Array.from({ length: position.length / 3 }, (_, i) =>
    vec3.transformMat4([], position.subarray(3 * i, 3 * i + 3), node.worldMatrix),
  );
  node.setScale([9, 9, 9]).update();

  for (let i = 0; i < 10; i++) {
    // Later queries go by code that the first ones have fetched.
    await import('../../src/scene/vertex-runs.js');
    await new Promise(setImmediate);
    const center = random.vector(8);
    const offsets = vertices.map((vertex) => vec3.subtract([], vertex, center));
    assertNear(extent.radiusAbout(center), Math.max(...offsets.map(vec3.length)));
    assertNear(
      extent.horizontalTangent(center, 50),
      Math.max(...offsets.map(([x, y, z]) => Math.hypot(x, z) / (50 - Math.abs(y)))),
    );
  }
});
