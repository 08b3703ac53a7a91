import { expect } from 'chai';
import { runToEnd } from '../../../src/base/sliced.js';
import { sphere } from '../../../src/geometry/index.js';
import { quantize } from '../../../src/geometry/quantization.js';
import { releaseAfterUpload } from '../../../src/geometry/release.js';
import { selectVertices } from '../../../src/geometry/vertices.js';
import { SceneNode } from '../../../src/scene/node.js';
import { identityMatrix } from '../../../src/base/vectors.js';
import { failOnGpuErrors, withBufferLimit } from '../../support/gpu.js';
import { openScreen } from '../../support/screen.js';
import { sceneOf, shape, unlit } from '../scenes.js';

const LIMIT = 2 ** 15;

/** Its colours show any vertex that is out of place. */
function ball(segments) {
  const { position } = sphere(0.5, segments).value.attributes;
  const color = Float32Array.from({ length: (position.length / 3) * 4 }, (_, i) =>
    i % 4 === 3 ? 1 : 0.5 + 0.5 * Math.sin(i * 1.7),
  );
  return { ...sphere(0.5, segments).value, attributes: { position, color } };
}

const unindexed = (mesh) => runToEnd(selectVertices(mesh, mesh.indices));
const white = (mesh, place) => shape(mesh, unlit([1, 1, 1, 1]), place);

/** Only the last of its 70 targets has a weight, and its upper half follows a joint. */
function deformed(mesh) {
  const { position } = mesh.attributes;
  const count = position.length / 3;
  const morphTargets = Array.from({ length: 70 }, (_, target) => ({
    position: position.map((value, i) => (i % 3 === 0 ? (value * target) / 100 : 0)),
  }));
  const joints = Uint16Array.from({ length: count }, (_, i) => +(position[i * 3 + 1] > 0));
  const influences = { perVertex: 1, joints, weights: new Float32Array(count).fill(1) };
  const node = white({ ...mesh, morphTargets, influences });
  const bones = [new SceneNode(), new SceneNode().setPosition([0.1, 0.3, 0])];
  const inverseBindMatrices = Float32Array.from([...identityMatrix(), ...identityMatrix()]);
  node.shape = { ...node.shape, skin: { joints: bones, inverseBindMatrices } };
  node.morphWeights = morphTargets.map((_, target) => +(target === 69));
  return [node, ...bones];
}

function quantized(mesh) {
  quantize(mesh, { position: 'snorm16', color: 'unorm8' });
  return mesh;
}

const CASES = {
  'too many indices': () => [white(ball(48))],
  'too many vertices': () => [white(ball(96))],
  'triangles without indices': () => [white(unindexed(ball(48)))],
  points: () => [white({ ...unindexed(ball(48)), topology: 'points' })],
  'a skin and 70 morph targets': () => deformed(ball(16)),
  'the same without indices': () => deformed(unindexed(ball(8))),
  'arrays that are freed': () => [white(releaseAfterUpload(ball(96)))],
  'quantised vertices': () => [white(quantized(ball(96)))],
  'a wireframe': () => [shape(ball(48), unlit([1, 1, 1, 1], { wireframe: true }))],
  'copies, of which one is hidden': () => {
    const mesh = ball(96);
    const nodes = [-0.5, 0, 0.5].map((x) => white(mesh, [x, x, 0]));
    nodes[1].visible = false;
    return nodes;
  },
};

describe('a mesh that is too large for one buffer', () => {
  failOnGpuErrors();

  async function draw(nodes, settings) {
    const { renderer, frame } = await openScreen(32, settings);
    const picture = await frame(sceneOf(...nodes));
    return { picture, ...renderer.stats };
  }

  async function expectSameInPieces(make, settings) {
    const whole = await draw(make(), settings);
    const split = await withBufferLimit(LIMIT, () => draw(make(), settings));
    expect(whole.picture.coverage).to.be.above(0.1);
    expect(split.picture.distanceTo(whole.picture)).to.equal(0);
    expect(split.triangles).to.equal(whole.triangles);
    expect(split.draws).to.be.above(whole.draws);
  }

  for (const [name, make] of Object.entries(CASES)) {
    it(`is drawn the same in pieces: ${name}`, () => expectSameInPieces(make));
  }

  it('is cut and capped the same by a section', () =>
    expectSameInPieces(CASES['too many vertices'], { section: [0, 0, 1, 0] }));

  it('settles without traced light, and without a warning', async () => {
    const { renderer, settle } = await openScreen(16, { quality: 'auto' });
    const warnings = [];
    renderer.onWarning = (warning) => warnings.push(warning);
    const picture = await withBufferLimit(LIMIT, () => settle(sceneOf(shape(ball(96)))));
    expect(picture.coverage).to.be.above(0.1);
    expect(warnings).to.eql([]);
  });
});
