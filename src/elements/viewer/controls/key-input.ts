import type { ViewerStage } from '../viewer-stage.js';
import type { Moves } from './moves.js';

const ORBIT_RADIANS = Math.PI / 8;
const PAN_PIXELS = 10;

const ARROWS = new Map([
  ['ArrowLeft', [-1, 0]],
  ['ArrowRight', [1, 0]],
  ['ArrowUp', [0, -1]],
  ['ArrowDown', [0, 1]],
]);

const ZOOM_STEPS = new Map([
  ['PageUp', -1],
  ['PageDown', 1],
  ['-', -1],
  ['+', 1],
  ['=', 1],
]);

/** Arrows orbit, or pan with Shift. Page Up, Page Down, plus and minus zoom. Enter and Home frame. */
export function listenToKeys(stage: ViewerStage, moves: Moves, signal: AbortSignal): void {
  const { host, tree, values } = stage;

  function keyDown(event: KeyboardEvent): void {
    // Keys pressed in a hotspot or another child belong to it, and shortcuts to the browser.
    const [target] = event.composedPath();
    if (target !== tree.view && target !== host) return;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const arrow = ARROWS.get(event.key);
    const steps = !values.disableZoom && ZOOM_STEPS.get(event.key);
    const frames = event.key === 'Enter' || event.key === 'Home';
    if (!arrow && !steps && !frames) return;
    moves.source = 'user-interaction';
    if (frames && !moves.frame(event.key === 'Home' ? 'all' : undefined)) return;
    event.preventDefault();
    if (frames) return;
    const [x, y] = arrow ?? [0, 0];
    if (steps) moves.zoom(steps);
    else if (event.shiftKey && !values.disablePan) moves.pan(x * PAN_PIXELS, y * PAN_PIXELS);
    else moves.turn(x * ORBIT_RADIANS, y * ORBIT_RADIANS);
  }

  for (const target of [tree.view, host] as HTMLElement[]) {
    // The view hears events that a script sends without letting them out of the shadow root.
    target.addEventListener('keydown', (event) => event.defaultPrevented || keyDown(event), {
      signal,
    });
  }
}
