import type { Vec4 } from '../../base/vectors.js';
import { linearFromSrgb } from '../../formats/srgb.js';

const CACHE_SIZE = 1024;

const cache = new Map<string, Vec4 | undefined>();
let context: CanvasRenderingContext2D | undefined;

/** Firefox gives `#rrggbb` or `rgba(r, g, b, a)` for a canvas colour, whatever its space. */
function legacyChannels(text: string): number[] {
  const hex = text[0] === '#';
  return text.match(hex ? /\w\w/g : /[\d.]+/g)!.map((value, channel) => {
    return channel < 3 ? linearFromSrgb(parseInt(value, hex ? 16 : 10) / 255) : Number(value);
  });
}

/** Has the browser do the conversion, which unlike reading a pixel keeps what precision it can. */
function convert(color: string): Vec4 | undefined {
  context ??= document.createElement('canvas').getContext('2d')!;
  // A style that is no text stays in place if the colour is refused.
  context.fillStyle = context.createLinearGradient(0, 0, 0, 0);
  // This stands in browsers that have no color-mix().
  context.fillStyle = color;
  context.fillStyle = `color-mix(in srgb-linear, ${color}, ${color})`;
  const text: unknown = context.fillStyle;
  if (typeof text !== 'string') return undefined;
  const channels =
    /^color\(srgb-linear (.*)\)$/.exec(text)?.[1].split(/[ /]+/) ?? legacyChannels(text);
  // A colour outside sRGB has a negative channel, and light cannot be negative.
  const [red, green, blue, alpha = 1] = channels.map((value) => Math.max(Number(value) || 0, 0));
  return [red, green, blue, alpha];
}

/** What `color` comes to in the element's style, found without touching its `style` attribute. */
function resolveInStyle(color: string, element: Element): string {
  const animation = element.animate({ floodColor: [color, color] }, { duration: 1, fill: 'both' });
  const resolved = getComputedStyle(element).floodColor;
  animation.cancel();
  return resolved;
}

/** Any CSS colour as linear RGBA. `var()` and the like take the value they have on `element` now. */
export function parseColor(source: string, element?: Element): Vec4 | undefined {
  const dependsOnStyle = element && /var\(|currentcolor|light-dark\(/i.test(source);
  const color = dependsOnStyle ? resolveInStyle(source, element) : source.trim();
  if (!cache.has(color)) {
    if (cache.size >= CACHE_SIZE) cache.clear();
    cache.set(color, CSS.supports('color', color) ? convert(color) : undefined);
  }
  return cache.get(color);
}
