import { expect } from 'chai';
import { identityMatrix } from '../../../src/base/vectors.js';
import { LINEAR_FROM_SRGB_BYTE } from '../../../src/formats/srgb.js';
import { boundsOfPositions } from '../../../src/geometry/bounds.js';
import { sphere } from '../../../src/geometry/index.js';
import { quantize } from '../../../src/geometry/quantization.js';
import { SceneNode } from '../../../src/scene/node.js';
import { failOnGpuErrors, withWebGpu } from '../../support/backend.js';
import { Picture } from '../../support/picture.js';
import { createBackend, frontCamera } from '../../support/render.js';
import { evenLight, light, quad, sceneOf, shape, texture } from '../scenes.js';

const SIZE = 32;
/** For each kind, the integer that stands for 1, and the largest value that is used of it. */
const RANGES = {
  unorm8: [255, 1],
  snorm8: [127, 1],
  unorm16: [65535, 1],
  snorm16: [32767, 1],
  uint8: [1, 255],
  sint8: [1, 127],
  uint16: [1, 65535],
  sint16: [1, 32767],
};
const rounded = (values, kind) =>
  values.map((value) => Math.round(value * RANGES[kind][0]) / RANGES[kind][0]);

const GLTFPACK = { position: 'uint16', normal: 'snorm8', uv0: 'unorm16', color: 'unorm8' };
const OTHERS = [
  { position: 'snorm16', normal: 'snorm16', uv0: 'unorm8', color: 'unorm16' },
  { position: 'sint16', normal: 'snorm8', uv0: 'snorm8', color: 'srgb8' },
  { position: 'uint8', normal: 'snorm8', uv0: 'snorm16', color: 'unorm8' },
  { position: 'sint8', normal: 'snorm8', uv0: 'unorm16', color: 'unorm8' },
];
const MAP = texture([
  [255, 255, 255, 255],
  [90, 160, 255, 255],
]);

/** A ball whose floats are all of these kinds. Its colours show any vertex that is out of place. */
function ball(kinds, compact, [x, y, z], radius, { segments = 12, ...values } = {}) {
  const source = sphere(1, segments).value;
  const { position, normal, uv0 } = source.attributes;
  const most = RANGES[kinds.position][1];
  const [reach, middle] = kinds.position[0] === 'u' ? [most / 2, most / 2] : [most, 0];
  const levels = Float32Array.from({ length: uv0.length * 2 }, (_, i) =>
    i % 4 === 3 ? 1 : 0.5 + 0.5 * Math.sin((i % 4) * 2 + normal[(i >> 2) * 3 + 1] * 3),
  );
  const attributes = {
    position: rounded(
      position.map((value) => value * reach + middle),
      kinds.position,
    ),
    normal: rounded(normal, kinds.normal),
    uv0: rounded(uv0, kinds.uv0),
    color:
      kinds.color === 'srgb8'
        ? levels.map((level) => LINEAR_FROM_SRGB_BYTE[Math.round(level * 255)])
        : rounded(levels, kinds.color),
  };
  const mesh = { ...source, attributes, bounds: boundsOfPositions(attributes.position) };
  if (compact) quantize(mesh, kinds);
  const scale = radius / reach;
  const place = [x, y, z].map((value) => value - middle * scale);
  const node = shape(mesh, { textures: { baseColor: MAP }, ...values }, place);
  return node.setScale([scale, scale, scale]);
}

/** One ball of each combination, around the middle. */
const ring = (compact, z, radius, values) =>
  [GLTFPACK, ...OTHERS].map((kinds, i) => {
    const place = [0.6 * Math.cos(i * 1.26), 0.6 * Math.sin(i * 1.26), z];
    return ball(kinds, compact, place, radius, values);
  });

describe('quantised attributes', () => {
  failOnGpuErrors();

  async function draw(nodes, settings) {
    const backend = await createBackend(settings);
    try {
      const scene = sceneOf(...nodes);
      await backend.prepare(scene);
      const picture = new Picture(await backend.capture(scene, frontCamera(), SIZE, SIZE));
      return { picture, ...backend.stats };
    } finally {
      backend.destroy();
    }
  }

  /** `make(compact)` gives the nodes. The pictures may differ by a level in a few pixels. */
  async function compare(make, settings, tolerance = 0.2) {
    const floats = await draw(make(false), settings);
    const integers = await draw(make(true), settings);
    expect(floats.picture.coverage).to.be.above(0.1);
    expect(integers.picture.distanceTo(floats.picture)).to.be.below(tolerance);
    return { floats, integers };
  }

  it('give the picture of floats, whatever their kind', () =>
    compare((compact) => [light({}), ...ring(compact, 0, 0.35)]));

  it('take 20 bytes a vertex where floats take 48', async () => {
    const make = (compact) => [light({}), ball(GLTFPACK, compact, [0, 0, 0], 1, { segments: 96 })];
    const { floats, integers } = await compare(make);
    const vertices = sphere(1, 96).value.attributes.uv0.length / 2;
    expect(floats.gpuBytes - integers.gpuBytes).to.be.closeTo(vertices * 28, 64);
  });

  for (const topology of ['points', 'lines']) {
    it(`colour ${topology} from sRGB bytes`, () =>
      compare((compact) => {
        const { position, color } = ball(OTHERS[1], false, [0, 0, 0], 1, { segments: 23 }).shape
          .parts[0].mesh.attributes;
        const count = (position.length / 3) & ~1;
        const attributes = {
          position: position.slice(0, count * 3).map((value) => value / 32767),
          color: color.slice(0, count * 4),
        };
        const mesh = { topology, attributes, bounds: boundsOfPositions(attributes.position) };
        if (compact) quantize(mesh, { color: 'srgb8' });
        return [shape(mesh, {})];
      }));
  }

  it('are merged only with their like', async () => {
    const small = (compact, i) =>
      ball(GLTFPACK, compact && i % 2, [(i % 8) / 4 - 0.9, (i >> 3) / 3 - 0.7, 0], 0.12);
    const make = (compact) => Array.from({ length: 40 }, (_, i) => small(compact, i));
    await compare((compact) => [light({}), ...make(compact)]);
  });

  it('are morphed and skinned', () =>
    compare((compact) => {
      const node = ball({ ...GLTFPACK, position: 'snorm16' }, compact, [0, 0, 0], 1);
      const { mesh } = node.shape.parts[0];
      const { position } = mesh.attributes;
      const count = position.length / 3;
      mesh.morphTargets = [{ position: position.map((value, i) => (i % 3 ? 0 : -value / 2)) }];
      mesh.influences = {
        perVertex: 4,
        joints: Uint16Array.from({ length: count * 4 }, (_, i) => i % 2),
        weights: Float32Array.from({ length: count * 4 }, (_, i) =>
          i % 4 > 1 ? 0 : 0.5 + (i % 2 ? 0.5 : -0.5) * position[(i >> 2) * 3 + 1],
        ),
      };
      const joints = [new SceneNode(), new SceneNode().setPosition([0.3, -0.3, 0])];
      const inverseBindMatrices = Float32Array.from([...identityMatrix(), ...identityMatrix()]);
      node.shape = { ...node.shape, skin: { joints, inverseBindMatrices } };
      node.morphWeights = [1];
      return [light({}), node, ...joints];
    }));

  withWebGpu(
    'are read by the tracer, in a mirror that shows what is behind the camera',
    async () => {
      const make = (compact) => [
        evenLight(0.5),
        shape(quad(1.2), { metallic: 1, roughness: 0 }),
        ...ring(compact, 12, 0.35),
      ];
      const { integers } = await compare(make, { quality: 'auto' }, 0.5);
      const untraced = await draw(make(true));
      expect(integers.picture.distanceTo(untraced.picture)).to.be.above(10);
    },
  );
});
