import { Renderer } from '../../src/render/renderer.js';
import { watchedDevice } from './gpu.js';
import { Picture } from './picture.js';
import { frontCamera } from './render.js';

const renderers = [];

export const destroyAfterTest = (renderer) => renderers.push(renderer);

/** A renderer that draws frame by frame into a texture, through the caller's own encoder. */
export async function openScreen(size = 64, settings = {}, own = undefined) {
  const device = own ?? (await watchedDevice());
  const renderer = new Renderer(device);
  destroyAfterTest(renderer);
  Object.assign(renderer.settings, { toneMapping: 'linear', quality: 'fast' }, settings);
  const format = 'rgba8unorm';
  const usage = GPUTextureUsage.RENDER_ATTACHMENT | GPUTextureUsage.COPY_SRC;
  const image = device.createTexture({ size: [size, size], format, usage });
  const target = { view: image.createView(), format, width: size, height: size };

  /** The picture's colours are premultiplied, as they are on a canvas. */
  async function frame(scene, camera = frontCamera()) {
    const bytesPerRow = Math.ceil(size / 64) * 256;
    const buffer = device.createBuffer({
      size: size * bytesPerRow,
      usage: GPUBufferUsage.COPY_DST | GPUBufferUsage.MAP_READ,
    });
    const encoder = device.createCommandEncoder();
    let status;
    while ((status = renderer.render(scene, camera, target, encoder)) === 'loading') {
      await renderer.prepare(scene);
    }
    encoder.copyTextureToBuffer({ texture: image }, { buffer, bytesPerRow }, [size, size]);
    device.queue.submit([encoder.finish()]);
    await buffer.mapAsync(GPUMapMode.READ);
    const data = new Uint8ClampedArray(buffer.getMappedRange()).filter(
      (_, i) => i % bytesPerRow < size * 4,
    );
    return Object.assign(new Picture(new ImageData(data, size, size)), { status });
  }

  async function settle(scene, camera) {
    let picture;
    while ((picture = await frame(scene, camera)).status !== 'settled');
    return picture;
  }
  return { renderer, frame, settle };
}

afterEach(() => renderers.splice(0).forEach((renderer) => renderer.destroy()));
