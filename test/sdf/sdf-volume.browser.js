import { expect } from 'chai';
import { mat4, vec3 } from 'gl-matrix';
import { BufferAttribute, BufferGeometry, Vector3 } from 'three';
import { MeshBVH } from 'three-mesh-bvh';
import { loadModel } from '../../src/formats/load-model.js';
import { box, plane, sphere, torus, unwrap } from '../../src/geometry/index.js';
import { Model } from '../../src/scene/model.js';
import { posedPositions } from '../../src/scene/pose.js';
import { SdfVolume } from '../../src/sdf/sdf-volume.js';
import { failOnGpuErrors } from '../support/gpu.js';
import { groupOf, meshOf, nodeOf, randomSource, skinnedNodeOf } from '../support/spatial.js';

const cube = unwrap(box());
const ball = unwrap(sphere(0.5, 48));
const toBall = (point, center = [0, 0, 0]) => vec3.distance(point, center) - 0.5;
const toTorus = ([x, y, z]) => Math.hypot(Math.hypot(x, z) - 0.35, y) - 0.15;

function toBox(point, halfSize = [0.5, 0.5, 0.5]) {
  const beyond = point.map((value, axis) => Math.abs(value) - halfSize[axis]);
  return Math.hypot(...beyond.map((v) => Math.max(v, 0))) + Math.min(Math.max(...beyond), 0);
}

/** Every `step` voxels through the field: 0.5 takes in all centres, corners, edges and faces. */
function* pointsOf({ min, max, voxelSize }, step = 0.5) {
  const end = max.map((value) => value + voxelSize / 100);
  for (let z = min[2]; z < end[2]; z += step * voxelSize) {
    for (let y = min[1]; y < end[1]; y += step * voxelSize) {
      for (let x = min[0]; x < end[0]; x += step * voxelSize) yield [x, y, z];
    }
  }
}

function worstErrorInVoxels(sdf, formula) {
  let worst = 0;
  for (const point of pointsOf(sdf)) {
    worst = Math.max(worst, Math.abs(sdf.distanceAt(point) - formula(point)));
  }
  return worst / sdf.voxelSize;
}

/** `formula` must never overstate a distance. */
function expectSigns(sdf, formula) {
  const counts = { inside: 0, wrong: 0 };
  for (const point of pointsOf(sdf)) {
    const expected = formula(point);
    if (Math.abs(expected) <= sdf.voxelSize) continue;
    counts.inside += expected < 0;
    counts.wrong += sdf.contains(point) !== expected < 0;
  }
  expect(counts.wrong).to.equal(0);
  expect(counts.inside).to.be.above(100);
}

const rejectionOf = (promise) => promise.then(expect.fail, (error) => error);

describe('SdfVolume', () => {
  failOnGpuErrors();
  const bake = (source, options) => SdfVolume.bake(source, { resolution: 24, ...options });

  describe('is within 0.9 voxel of the formula everywhere', () => {
    const shapes = {
      'a sphere': [ball, toBall],
      'a box': [unwrap(box(1, 0.6, 0.3)), (point) => toBox(point, [0.5, 0.3, 0.15])],
      'a torus': [unwrap(torus()), toTorus],
    };
    for (const [name, [mesh, formula]] of Object.entries(shapes)) {
      it(`for ${name}`, async () => {
        expect(worstErrorInVoxels(await bake(mesh), formula)).to.be.below(0.9);
      });
    }

    it('with an offset, without padding and at an odd resolution', async () => {
      const sdf = await bake(ball, { offset: 0.2, padding: 0, resolution: 13 });
      expect(sdf.max[0]).to.be.closeTo(0.7, 1e-6);
      expect(worstErrorInVoxels(sdf, (point) => toBall(point) - 0.2)).to.be.below(0.9);
    });

    for (const size of [1e-6, 1e5]) {
      it(`for a box of ${size} m far from the origin`, async () => {
        const center = [3e6 * size, 0, 0];
        const sdf = await bake(nodeOf(cube).setPosition(center).setScale([size, size, size]));
        const formula = (point) => toBox(vec3.subtract([], point, center), Array(3).fill(size / 2));
        expect(worstErrorInVoxels(sdf, formula)).to.be.below(0.9);
      });
    }

    it('for a mesh whose BVH several workers share', async () => {
      Object.defineProperty(navigator, 'hardwareConcurrency', { value: 8, configurable: true });
      const baking = bake(unwrap(torus(0.35, 0.15, 200, 600)));
      const sdf = await baking.finally(() => delete navigator.hardwareConcurrency);
      expect(worstErrorInVoxels(sdf, toTorus)).to.be.below(0.9);
    });

    it('in the pose of a skin', async () => {
      const node = skinnedNodeOf(ball);
      node.children[0].setPosition([0, 3, 0]);
      const sdf = await bake(node, { resolution: 12 });
      expect(worstErrorInVoxels(sdf, (point) => toBall(point, [0, 3, 0]))).to.be.below(0.9);
    });
  });

  describe('has no wrong sign beyond one voxel', () => {
    it('on an unwelded tetrahedron', async () => {
      // prettier-ignore
      const corners = [[1, 1, 1], [1, -1, -1], [-1, 1, -1], [-1, -1, 1]];
      const mesh = meshOf([0, 1, 2, 0, 3, 1, 0, 2, 3, 1, 3, 2].flatMap((i) => corners[i]));
      const formula = (point) =>
        Math.max(...corners.map((corner) => (-vec3.dot(corner, point) - 1) / Math.sqrt(3)));
      expectSigns(await bake(mesh, { resolution: 32 }), formula);
    });

    it('on two overlapping shells, one of them mirrored', async () => {
      const mirrored = nodeOf(ball).setPosition([0.4, 0, 0]).setScale([-1, 1, 1]);
      const formula = (point) => Math.min(toBall(point), toBall(point, [0.4, 0, 0]));
      expectSigns(await bake(groupOf(nodeOf(ball), mirrored)), formula);
    });

    it('on boxes that touch along a layer of voxel centres', async () => {
      const pair = groupOf(...[-0.5, 0.5].map((x) => nodeOf(cube).setPosition([x, 0, 0])));
      expectSigns(await bake(pair, { resolution: 25 }), (point) => toBox(point, [1, 0.5, 0.5]));
    });

    it('on a sphere with a small hole', async () => {
      expectSigns(await bake(unwrap(sphere(0.5, 48, 24, 0, 2 * Math.PI, 0.25))), toBall);
    });

    it('on a mesh that is inside out', async () => {
      expectSigns(await bake({ ...cube, indices: cube.indices.toReversed() }), toBox);
    });

    it('in the hollow of a thick shell', async () => {
      const inner = nodeOf({ ...ball, indices: ball.indices.toReversed() });
      const shell = groupOf(nodeOf(cube).setScale([1.6, 1.6, 1.6]), inner);
      const formula = (point) => Math.max(toBox(point, [0.8, 0.8, 0.8]), -toBall(point));
      expectSigns(await bake(shell), formula);
    });

    it('around a flat sheet, which has no inside', async () => {
      const sdf = await bake(unwrap(plane(1, 1, 40, 40)), { resolution: 48 });
      expect([...pointsOf(sdf)].filter((point) => sdf.contains(point))).to.have.length(0);
    });
  });

  it('agrees with three-mesh-bvh on DamagedHelmet', async function () {
    const url = '/test-data/corpus/khronos/DamagedHelmet/DamagedHelmet.glb';
    if (!(await fetch(url, { method: 'HEAD' })).ok) this.skip();
    const model = new Model(await loadModel(url));
    const sdf = await bake(model.root);
    const node = model.nodes.find(({ shape }) => shape);
    const [part] = node.shape.parts;
    const geometry = new BufferGeometry()
      .setAttribute('position', new BufferAttribute(posedPositions(node, part), 3))
      .setIndex([...part.mesh.indices]);
    const oracle = new MeshBVH(geometry);
    const inset = (corner, by) => corner.map((value) => value + by * sdf.voxelSize);
    const centers = { min: inset(sdf.min, 0.5), max: sdf.max, voxelSize: sdf.voxelSize };
    let worst = 0;
    for (const point of pointsOf(centers, 1)) {
      const { distance } = oracle.closestPointToPoint(new Vector3(...point));
      worst = Math.max(worst, Math.abs(Math.abs(sdf.distanceAt(point)) - distance));
    }
    expect(worst / sdf.voxelSize).to.be.below(0.005);
    expect(sdf.contains(vec3.lerp([], sdf.min, sdf.max, 0.5))).to.equal(true);
  });

  it('has 64 cubic voxels on the longest axis and 10% of padding by default', async () => {
    const sdf = await SdfVolume.bake(unwrap(box(2, 0.5, 0.2)));
    expect([sdf.resolution, ...sdf.dimensions]).to.deep.equal([64, 64, 25, 17]);
    expect(sdf.min[0]).to.be.closeTo(-1.2, 1e-6);
    expect(sdf.min[1]).to.be.within(-0.45 - sdf.voxelSize, -0.45);
    expect([sdf.texture.dimension, sdf.texture.height]).to.deep.equal(['3d', 25]);
  });

  it('bakes 256 voxels', async () => {
    const sdf = await bake(unwrap(box(1, 0.02, 0.03)), { resolution: 256, padding: 0.01 });
    expect(worstErrorInVoxels(sdf, (point) => toBox(point, [0.5, 0.01, 0.015]))).to.be.below(0.9);
  });

  it('gives distances and gradients beyond its box', async () => {
    const sdf = await bake(cube);
    const random = randomSource();
    for (let i = 0; i < 200; i++) {
      const point = random.vector(4);
      expect(sdf.distanceAt(point)).to.be.closeTo(toBox(point), sdf.voxelSize);
    }
    expect(vec3.distance(sdf.gradientAt([0.4, 0, 0]), [1, 0, 0])).to.be.below(1e-3);
    expect(vec3.distance(sdf.gradientAt([0, -3.5, 4.5]), [0, -0.6, 0.8])).to.be.below(0.01);
  });

  it('moves, turns and scales uniformly, and refuses any other scale', async () => {
    const sdf = await bake(unwrap(torus()));
    const matrix = mat4.fromRotationTranslationScale([], [0.6, 0, 0, 0.8], [5, 1, 0], [3, 3, 3]);
    sdf.setTransform(matrix);
    expect(() => sdf.setTransform(mat4.fromScaling([], [1, 2, 1]))).to.throw(/non-uniform/);
    expect(() => sdf.setTransform(mat4.fromScaling([], [0, 0, 0]))).to.throw(RangeError);
    for (const point of [
      [0.35, 0, 0.05],
      [0, 0.1, 0],
      [0.3, 0.2, 0.2],
    ]) {
      const moved = vec3.transformMat4([], point, matrix);
      expect(sdf.distanceAt(moved)).to.be.closeTo(3 * toTorus(point), 0.9 * sdf.voxelSize);
    }
    expect((sdf.min[0] + sdf.max[0]) / 2).to.be.closeTo(5, 1e-6);
  });

  it("reads the same in a user's shader as in a script", async () => {
    const sdf = await bake(unwrap(torus()), { offset: 0.02 });
    sdf.setTransform(
      mat4.fromRotationTranslationScale([], [0, 0, 0.6, 0.8], [0.1, 0, 0], [2, 2, 2]),
    );
    const { device } = sdf;
    const random = randomSource();
    const points = Array.from({ length: 256 }, () => random.vector(1.3));
    const code = `${SdfVolume.wgsl}
      @group(0) @binding(0) var field: texture_3d<f32>;
      @group(0) @binding(1) var<uniform> placement: SdfPlacement;
      @group(0) @binding(2) var<storage, read_write> samples: array<vec4f>;
      @compute @workgroup_size(256) fn main(@builtin(local_invocation_index) i: u32) {
        let point = samples[i].xyz;
        samples[i] = vec4f(sdfGradient(field, placement, point), sdfDistance(field, placement, point));
      }`;
    const compute = { module: device.createShaderModule({ code }) };
    const pipeline = await device.createComputePipelineAsync({ layout: 'auto', compute });
    const { STORAGE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
    const samples = device.createBuffer({ size: 4096, usage: STORAGE | COPY_SRC | COPY_DST });
    const readback = device.createBuffer({ size: 4096, usage: MAP_READ | COPY_DST });
    device.queue.writeBuffer(samples, 0, Float32Array.from(points.flatMap((p) => [...p, 0])));
    const entries = [sdf.texture.createView(), { buffer: sdf.placement }, { buffer: samples }].map(
      (resource, binding) => ({ binding, resource }),
    );
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginComputePass();
    pass.setPipeline(pipeline);
    pass.setBindGroup(
      0,
      device.createBindGroup({ layout: pipeline.getBindGroupLayout(0), entries }),
    );
    pass.dispatchWorkgroups(1);
    pass.end();
    encoder.copyBufferToBuffer(samples, 0, readback, 0, 4096);
    device.queue.submit([encoder.finish()]);
    await readback.mapAsync(GPUMapMode.READ);
    const results = new Float32Array(readback.getMappedRange());
    points.forEach((point, i) => {
      expect(results[i * 4 + 3]).to.be.closeTo(sdf.distanceAt(point), 1e-4);
      expect(vec3.distance(results.subarray(i * 4), sdf.gradientAt(point))).to.be.below(5e-3);
    });
  });

  it('reports rising progress over several slices', async () => {
    const shares = [];
    await bake(ball, { onProgress: (share) => shares.push(share) });
    expect(shares).to.deep.equal(shares.toSorted((a, b) => a - b));
    expect([shares[0], shares.at(-1)]).to.deep.equal([0, 1]);
    expect(shares.length).to.be.above(4);
  });

  it('can be cancelled at any stage', async () => {
    for (const stopAt of [0, 0.1, 0.21, 1]) {
      const controller = new AbortController();
      let after = 0;
      const onProgress = (share) => {
        after += controller.signal.aborted;
        if (share >= stopAt) controller.abort();
      };
      const error = await rejectionOf(bake(cube, { signal: controller.signal, onProgress }));
      expect([error.name, after]).to.deep.equal(['AbortError', 0]);
    }
  });

  it('needs no optional feature, and says so when its device is lost', async () => {
    const device = await (await navigator.gpu.requestAdapter()).requestDevice();
    const sdf = await bake(cube, { device, resolution: 8 });
    const onProgress = (share) => share > 0.2 && device.destroy();
    expect((await rejectionOf(bake(cube, { device, onProgress }))).code).to.equal('device-lost');
    expect(sdf.contains([0, 0, 0])).to.equal(true);
  });

  it('names what is wrong with its input', async () => {
    const messageOf = async (...input) => (await rejectionOf(bake(...input))).message;
    expect(await messageOf(cube, { resolution: 257 })).to.match(/resolution .* 257/);
    expect(await messageOf(cube, { padding: -1 })).to.match(/padding/);
    expect(await messageOf(cube, { offset: NaN })).to.match(/offset/);
    expect(await messageOf(groupOf())).to.match(/no visible triangles/);
    expect(await messageOf(box())).to.match(/mesh or a scene node/);
  });
});
