import { readCanvasPng } from '../../formats/png/read-canvas-png.js';
import { blankCanvas, lacksAlpha, withBackground } from './background.js';

/** In Chrome a WebGPU canvas that has been presented draws as blank, but still encodes its picture. */
function readableCopyOf(shown: HTMLCanvasElement): HTMLCanvasElement {
  const { width, height } = shown;
  const text = atob(shown.toDataURL().split(',')[1]);
  const pixels = readCanvasPng(new Uint8Array(text.length).map((_, i) => text.charCodeAt(i)));
  if (!pixels) return shown;
  const copy = blankCanvas(width, height);
  copy.putImageData(new ImageData(pixels, width, height), 0, 0);
  return copy.canvas;
}

/** The last picture. A type without alpha lies on the colour behind `host`. */
export function dataUrlOf(
  host: Element,
  shown: HTMLCanvasElement,
  type?: string,
  quality?: number,
): string {
  const picture = lacksAlpha(type) ? withBackground(readableCopyOf(shown), host, type) : shown;
  return picture.toDataURL(type, quality);
}
