import { describe, it } from 'node:test';
import { Animator } from '../../../src/scene/animation/animator.js';
import { Extent } from '../../../src/scene/extent.js';
import { partsToFrame } from '../../../src/scene/framed-parts.js';
import { Model } from '../../../src/scene/model.js';
import { SceneNode } from '../../../src/scene/node.js';
import { assertNear, meshOf, modelData } from '../../support/model-data.js';

const ENDS = [-1, 0, 0, 1, 0, 0];

function track(index, property, times, values) {
  return {
    target: { kind: 'node', index, property },
    interpolation: 'linear',
    times: Float32Array.from(times),
    values: Float32Array.from(values),
  };
}

/** From where to where along X a model is framed while it plays these tracks. */
function spanOf(tracks, fields) {
  const clips = [{ name: '', duration: tracks[0].times.at(-1), tracks }];
  const model = new Model(
    modelData({ nodes: [{ mesh: 0 }], meshes: [meshOf(ENDS)], clips, ...fields }),
  );
  new Animator(model).play();
  const { min, max } = new Extent(partsToFrame(new SceneNode().add(model.root), false)).bounds;
  return [min[0], max[0]];
}

describe('the framing of a playing clip', () => {
  it('holds a growth from nothing', () => {
    const grow = track(0, 'scale', [0, 1], [0, 0, 0, 2, 2, 2]);
    assertNear(spanOf([grow], { nodes: [{ mesh: 0, scale: [0, 0, 0] }] }), [-2, 2]);
  });

  it('holds a brief peak in a long clip, also in a crowd', () => {
    const flash = track(
      0,
      'scale',
      [0, 7, 7.1, 7.2, 600],
      [1, 1, 9, 1, 1].flatMap((s) => [s, s, s]),
    );
    assertNear(spanOf([flash]), [-9, 9]);
    assertNear(spanOf([flash], { nodes: Array(20_000).fill({ mesh: 0 }) }), [-9, 9]);
  });

  it('holds a journey, and a swing about a far pivot', () => {
    assertNear(spanOf([track(0, 'position', [0, 1], [0, 0, 0, 20, 0, 0])]), [-1, 21]);
    const halfTurn = track(0, 'rotation', [0, 1], [0, 0, 0, 1, 0, 1, 0, 0]);
    const nodes = [{ children: [1] }, { mesh: 0, position: [10, 0, 0] }];
    assertNear(spanOf([halfTurn], { nodes }), [-11, 11]);
  });

  it('holds what a morph target or a joint stretches', () => {
    const morphTargets = [{ position: Float32Array.of(0, 0, 0, 9, 0, 0) }];
    const meshes = [meshOf(ENDS, { morphTargets })];
    assertNear(spanOf([track(0, 'morphWeights', [0, 1], [0, 1])], { meshes }), [-1, 10]);

    const influences = {
      perVertex: 1,
      joints: Uint16Array.of(0, 1),
      weights: Float32Array.of(1, 1),
    };
    const inverseBindMatrices = new Float32Array(32).map((_, i) => +((i % 16) % 5 === 0));
    const skinned = {
      nodes: [{ mesh: 0, skin: 0 }, {}, {}],
      meshes: [meshOf(ENDS, { influences })],
      skins: [{ joints: [1, 2], inverseBindMatrices }],
    };
    assertNear(spanOf([track(2, 'position', [0, 1], [0, 0, 0, 9, 0, 0])], skinned), [-1, 10]);
    assertNear(spanOf([track(2, 'position', [0, 1], [0, 0, 0, 1, 0, 0])], skinned), [-1, 1]);
  });
});
