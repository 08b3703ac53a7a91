import { expect } from 'chai';
import { vec3 } from 'gl-matrix';
import { Camera, createMaterial, pick, Renderer, Scene, SceneNode } from '../../src/engine.ts';
import { box, line, unwrap } from '../../src/geometry/index.ts';
import { failOnGpuErrors, watchedDevice } from '../support/gpu.js';

const SIZE = 64;

const nodeOf = (result) =>
  Object.assign(new SceneNode(), {
    shape: { parts: [{ mesh: unwrap(result), material: createMaterial() }] },
  });

describe("a caller's own work", () => {
  failOnGpuErrors();

  it('gets the depth that viewProjection gives, also once the picture has settled', async () => {
    const device = await watchedDevice();
    const textureOf = (format) =>
      device.createTexture({
        format,
        size: [SIZE, SIZE],
        usage: GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC,
      });
    const scene = new Scene().add(nodeOf(box()));
    const camera = new Camera().setPosition([0, 0, 4]);
    const renderer = new Renderer(device);
    renderer.settings.quality = 'fast';
    const target = {
      view: textureOf('rgba8unorm').createView(),
      format: 'rgba8unorm',
      width: SIZE,
      height: SIZE,
    };
    target.depthView = textureOf('depth32float').createView();
    await renderer.prepare(scene, target);
    while (renderer.render(scene, camera, target) !== 'settled')
      await new Promise(requestAnimationFrame);

    const texture = textureOf('depth32float');
    const buffer = device.createBuffer({
      size: 4 * SIZE * SIZE,
      usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ,
    });
    const encoder = device.createCommandEncoder();
    renderer.render(scene, camera, { ...target, depthView: texture.createView() }, encoder);
    encoder.copyTextureToBuffer({ texture }, { buffer, bytesPerRow: 4 * SIZE }, [SIZE, SIZE]);
    device.queue.submit([encoder.finish()]);
    await buffer.mapAsync(GPUMapMode.READ);
    const depths = new Float32Array(buffer.getMappedRange());
    const expected = camera.lens.near / 3.5;
    expect(depths[(SIZE * (SIZE + 1)) / 2]).to.be.closeTo(expected, expected * 1e-5);
    expect(vec3.transformMat4([], [0, 0, 0.5], camera.viewProjection(1))[2]).to.be.closeTo(
      expected,
      expected * 1e-5,
    );
    expect(depths[0]).to.equal(0);
    renderer.destroy();
  });

  it('picks faces, and lines within a radius, but not ghosts', () => {
    const [cube, wire] = [nodeOf(box()), nodeOf(line()).setPosition([0, 0, 2])];
    const scene = new Scene().add(cube).add(wire);
    const ray = { origin: [0.1, 0.05, 4], direction: [0, 0, -1] };
    expect(pick(scene, ray)).to.include({ node: cube, distance: 3.5 });
    expect(pick(scene, ray, { lineRadius: 0.06 })).to.include({
      node: wire,
      distance: 2,
      line: true,
    });
    cube.ghosted = true;
    expect(pick(scene, ray, { lineRadius: 0.04 })).to.equal(null);
  });
});
