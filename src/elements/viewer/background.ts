import { windowOf } from './dom.js';

export function blankCanvas(width: number, height: number): CanvasRenderingContext2D {
  const canvas = Object.assign(document.createElement('canvas'), { width, height });
  return canvas.getContext('2d', { willReadFrequently: true })!;
}

/** Of the types that a canvas writes, only JPEG. One that it does not know gives a PNG. */
export function lacksAlpha(mimeType: string | undefined): boolean {
  return /^image\/jpeg$/i.test(`${mimeType}`);
}

/** The element that this one is drawn in: through slots, shadow roots and same-origin frames. */
function containerOf(element: Element): Element | null {
  const { assignedSlot, parentElement, parentNode } = element;
  if (parentNode === element.ownerDocument) return windowOf(element).frameElement;
  return assignedSlot ?? parentElement ?? (parentNode as ShadowRoot | null)?.host ?? null;
}

/** The background colours of the element and of all around it, nearest first, and then white. */
function colorsBehind(host: Element): string[] {
  const colors: string[] = [];
  for (let element: Element | null = host; element; element = containerOf(element)) {
    const { backgroundColor, display } = getComputedStyle(element);
    if (backgroundColor && display !== 'contents') colors.push(backgroundColor);
  }
  return [...colors, 'white'];
}

/**
 * The picture over `background`. A type without alpha would turn what is still clear black, so for
 * that it also lies over what is behind `host`.
 */
export function withBackground(
  picture: HTMLCanvasElement,
  host: Element,
  mimeType?: string,
  background?: string,
): HTMLCanvasElement {
  const colors = background ? [background] : [];
  if (lacksAlpha(mimeType)) colors.push(...colorsBehind(host));
  if (colors.length === 0) return picture;
  const { width, height } = picture;
  const context = blankCanvas(width, height);
  for (const color of colors.reverse()) {
    context.fillStyle = color;
    context.fillRect(0, 0, width, height);
  }
  context.drawImage(picture, 0, 0);
  return context.canvas;
}
