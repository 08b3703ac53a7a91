// Both peers fill the grid of a field that Taos baked, and say how far they differ from it. One that
// runs out of time gives the share that it did, and its total is scaled up from that.
import { Vector3 } from 'three';
import { MeshBVH } from 'three-mesh-bvh';
import { runInSlices } from '../../src/sdf/gpu-slices.js';
import shader from './brute-force.wgsl';

const BUDGET_MILLISECONDS = 1000;

function centerOf({ min, voxelSize, dimensions: [width, height] }, voxel) {
  const cell = [
    voxel % width,
    Math.floor(voxel / width) % height,
    Math.floor(voxel / width / height),
  ];
  return cell.map((index, axis) => min[axis] + (index + 0.5) * voxelSize);
}

const voxelCountOf = ({ dimensions }) => dimensions.reduce((product, side) => product * side);

function compare(sdf, sums) {
  let worstDifferenceInVoxels = 0;
  let signsThatDiffer = 0;
  for (let voxel = 0; voxel < voxelCountOf(sdf); voxel++) {
    const ours = sdf.distanceAt(centerOf(sdf, voxel)) / sdf.voxelSize;
    const difference = Math.abs(Math.abs(ours) - Math.sqrt(sums[voxel * 2]));
    worstDifferenceInVoxels = Math.max(worstDifferenceInVoxels, difference);
    signsThatDiffer += ours < 0 !== sums[voxel * 2 + 1] > 2 * Math.PI;
  }
  return { worstDifferenceInVoxels, signsThatDiffer };
}

export async function bakeByBruteForce(device, mesh, sdf) {
  const { queue } = device;
  const compute = {
    module: device.createShaderModule({ code: shader.join('\n') }),
    entryPoint: 'bruteForce',
  };
  const pipeline = await device.createComputePipelineAsync({ layout: 'auto', compute });
  const { STORAGE, UNIFORM, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
  const bufferOf = (array, usage) => {
    const buffer = device.createBuffer({ size: array.byteLength, usage: usage | COPY_DST });
    queue.writeBuffer(buffer, 0, array);
    return buffer;
  };
  const zeros = new Float32Array(voxelCountOf(sdf) * 2);
  const batch = bufferOf(new Float32Array(12), UNIFORM);
  const sums = bufferOf(zeros, STORAGE | COPY_SRC);
  const buffers = [bufferOf(mesh.attributes.position, STORAGE), bufferOf(mesh.indices, STORAGE)];
  const bindGroup = device.createBindGroup({
    layout: pipeline.getBindGroupLayout(0),
    entries: [...buffers, batch, sums].map((buffer, i) => ({
      binding: 4 + i,
      resource: { buffer },
    })),
  });
  queue.writeBuffer(batch, 0, Float32Array.of(...centerOf(sdf, 0), sdf.voxelSize));
  await queue.onSubmittedWorkDone();

  const submit = (first, count) => {
    queue.writeBuffer(batch, 16, Uint32Array.of(...sdf.dimensions, first, first + count));
    const encoder = device.createCommandEncoder();
    const pass = encoder.beginComputePass();
    pass.setPipeline(pipeline);
    pass.setBindGroup(0, bindGroup);
    pass.dispatchWorkgroups(...sdf.dimensions.map((side) => Math.ceil(side / 4)));
    pass.end();
    queue.submit([encoder.finish()]);
  };
  const triangles = mesh.indices.length / 3;
  const start = performance.now();
  let share = 0;
  for await (const done of runInSlices(queue, triangles, submit)) {
    share = done / triangles;
    if (performance.now() - start > BUDGET_MILLISECONDS) break;
  }
  const figures = { totalMs: (performance.now() - start) / share, shareMeasured: share };
  if (share < 1) return figures;

  const readback = bufferOf(zeros, MAP_READ);
  const encoder = device.createCommandEncoder();
  encoder.copyBufferToBuffer(sums, 0, readback, 0, zeros.byteLength);
  queue.submit([encoder.finish()]);
  await readback.mapAsync(GPUMapMode.READ);
  return { ...figures, ...compare(sdf, new Float32Array(readback.getMappedRange())) };
}

/** On the CPU with the library's defaults, and without signs. */
export function bakeWithThreeMeshBvh(geometry, sdf) {
  const start = performance.now();
  const bvh = new MeshBVH(geometry);
  const built = performance.now();
  const voxels = voxelCountOf(sdf);
  const samples = [];
  while (samples.length < voxels && performance.now() - built < BUDGET_MILLISECONDS / 2) {
    // A prime stride spreads the sample over the whole grid.
    const point = centerOf(sdf, (samples.length * 7919) % voxels);
    samples.push([point, bvh.closestPointToPoint(new Vector3(...point)).distance]);
  }
  const share = samples.length / voxels;
  const totalMs = built - start + (performance.now() - built) / share;
  const worst = samples.reduce(
    (most, [point, distance]) =>
      Math.max(most, Math.abs(Math.abs(sdf.distanceAt(point)) - distance)),
    0,
  );
  return {
    totalMs,
    bvhMs: built - start,
    shareMeasured: share,
    worstDifferenceInVoxels: worst / sdf.voxelSize,
  };
}
