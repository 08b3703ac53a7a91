/** An image file made by the browser. `colorAt(x, y)` gives RGB or RGBA bytes. */
export function encodeImage(width, height, colorAt, type = 'png') {
  const image = new ImageData(width, height);
  for (let i = 0; i < width * height; i++) {
    image.data.set([...colorAt(i % width, Math.floor(i / width)), 255].slice(0, 4), i * 4);
  }
  const canvas = new OffscreenCanvas(width, height);
  canvas.getContext('2d', { willReadFrequently: true }).putImageData(image, 0, 0);
  return canvas.convertToBlob({ type: `image/${type}`, quality: 1 });
}
