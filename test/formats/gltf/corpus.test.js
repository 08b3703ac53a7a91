import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import { loadModel } from '../../../src/formats/load-model.js';
import { needsTestData, startSite } from '../../support/site.js';
import { assertClose, assertRefused, assertWarnings } from './fixture.js';
import {
  assertSameGeometry,
  corpusGltfs,
  corpusPath,
  digest,
  floatsOf,
  io,
  needsDecoder,
} from './oracle.js';

function assertSameRigging(model, root) {
  const nodes = root.listNodes();
  assert.deepEqual(
    model.nodes.map(({ children }) => children),
    nodes.map((node) => node.listChildren().map((child) => nodes.indexOf(child))),
  );
  root.listSkins().forEach((skin, index) => {
    assert.deepEqual(
      model.skins[index].joints,
      skin.listJoints().map((joint) => nodes.indexOf(joint)),
    );
    const matrices = skin.getInverseBindMatrices();
    if (matrices)
      assertClose(
        model.skins[index].inverseBindMatrices,
        floatsOf(matrices).slice(0, skin.listJoints().length * 16),
      );
  });
  root.listAnimations().forEach((animation, index) => {
    const channels = animation.listChannels().filter((channel) => channel.getTargetNode());
    const tracks = model.clips[index].tracks.filter(
      ({ target }) => target.kind === 'node' && target.property !== 'visible',
    );
    assert.equal(tracks.length, channels.length);
    channels.forEach((channel, at) => {
      assert.equal(tracks[at].target.index, nodes.indexOf(channel.getTargetNode()));
      assertClose(tracks[at].times, floatsOf(channel.getSampler().getInput()));
      // Rotations are made unit.
      assertClose(tracks[at].values, floatsOf(channel.getSampler().getOutput()), 0.01);
    });
  });
}

describe('the corpus, without the files that need a worker', needsTestData, () => {
  it('reads as glTF-Transform reads it, with warnings only for invalid files', async (context) => {
    // The comparisons block this process for longer than an idle connection is kept.
    const site = await startSite({ headers: { Connection: 'close' } });
    context.after(() => site.close());
    const entries = corpusGltfs.filter((entry) => !needsDecoder(entry));
    assert.ok(entries.length > 0);
    for (const { path, mustRefuse, validatorErrors } of entries) {
      const loading = loadModel(`${site.origin}/test-data/corpus/${path}`);
      if (mustRefuse) {
        await assertRefused(loading, mustRefuse, /Compatibility/);
        continue;
      }
      const model = await loading;
      const cutAway = model.gltfJson.materials?.every(
        ({ alphaMode, alphaCutoff }) => alphaMode === 'MASK' && alphaCutoff > 1,
      );
      if (cutAway) assertWarnings(model, /nothing is shown/);
      else if (validatorErrors.length === 0) assert.deepEqual(model.warnings, []);
      // The other reader takes only version "2.0".
      const { json, resources } = await io.readAsJSON(corpusPath(path));
      const document = await io.readJSON({
        json: { ...json, asset: { version: '2.0' } },
        resources,
      });
      assertSameGeometry(digest(model), document, path);
      assertSameRigging(model, document.getRoot());
    }
  });
});
