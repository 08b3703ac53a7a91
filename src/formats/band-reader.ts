/** The RGBA bytes of the band of `bitmap` that starts at row `top`. The last band may be shorter. */
type BandReader = (bitmap: ImageBitmap, top: number) => Uint8ClampedArray;

/**
 * Reads bitmaps, stretched to `width` by `height`, `rows` rows at a time, so that no canvas holds a
 * large image whole. A canvas loses the colour of see-through pixels.
 */
export function bandReader(width: number, height: number, rows: number): BandReader {
  // eslint-disable-next-line baseline-js/use-baseline -- a worker has no other canvas
  const canvas = globalThis.document?.createElement('canvas') ?? new OffscreenCanvas(1, 1);
  Object.assign(canvas, { width, height: Math.min(rows, height) });
  const context = canvas.getContext('2d', { willReadFrequently: true })!;
  context.globalCompositeOperation = 'copy';
  return (bitmap, top) => {
    context.drawImage(bitmap, 0, -top, width, height);
    return context.getImageData(0, 0, width, Math.min(rows, height - top)).data;
  };
}
