import type { DebugViewName } from '../settings.js';

/** `base-color` is drawn by `showBaseColor`. */
export function entryPointOf(name: DebugViewName): string {
  return `show-${name}`.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase());
}
