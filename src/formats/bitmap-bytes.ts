/* eslint-disable baseline-js/use-baseline -- without VideoFrame, the bitmap is used */
import type { PixelLevels } from '../scene/texture.js';

/** Reading a larger image at once would hold up the page. */
const MOST_PIXELS = 2048 * 2048;

/**
 * The texels of an opaque bitmap, if this browser hands them over untouched. Bytes reach a texture in
 * half the time that a bitmap does, which is worth this work only while there is no device yet.
 */
export async function bytesOfBitmap(bitmap: ImageBitmap): Promise<PixelLevels | undefined> {
  const { width, height } = bitmap;
  if (width * height > MOST_PIXELS) return undefined;
  let frame: VideoFrame | undefined;
  try {
    frame = new VideoFrame(bitmap, { timestamp: 0 });
    // With alpha, the colours may have been premultiplied.
    if (frame.format !== 'BGRX' && frame.format !== 'RGBX') return undefined;
    const texels = new Uint32Array(width * height);
    await frame.copyTo(texels);
    const red = frame.format === 'BGRX' ? 16 : 0;
    for (let i = 0; i < texels.length; i++) {
      const texel = texels[i];
      texels[i] =
        0xff000000 |
        (texel & 0xff00) |
        ((texel >> red) & 0xff) |
        (((texel >> (16 - red)) & 0xff) << 16);
    }
    return { format: 'rgba8unorm', width, height, levels: [new Uint8Array(texels.buffer)] };
  } catch {
    // The bitmap will do.
    return undefined;
  } finally {
    frame?.close();
  }
}
