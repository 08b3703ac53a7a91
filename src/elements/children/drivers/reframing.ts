import type { SceneNode } from '../../../scene/node.js';
import type { Stage } from '../../stage.js';

/** Changes in this many frames running, each within the pause, count as an animation. */
const STREAK_FRAMES = 4;
const PAUSE_MILLISECONDS = 150;

interface Streak {
  frames: number;
  movedThisFrame: boolean;
  lastMove: number;
  timer?: ReturnType<typeof setTimeout>;
}

const streaks = new WeakMap<Stage, Streak>();

function streakOf(stage: Stage): Streak {
  const known = streaks.get(stage);
  if (known) return known;
  const streak: Streak = { frames: 0, movedThisFrame: false, lastMove: 0 };
  streaks.set(stage, streak);
  stage.on('frame', () => {
    if (streak.movedThisFrame) streak.frames++;
    streak.movedThisFrame = false;
  });
  return streak;
}

function reframeAfterPause(stage: Stage, streak: Streak): void {
  streak.timer ??= setTimeout(() => {
    streak.timer = undefined;
    const moving = performance.now() - streak.lastMove < PAUSE_MILLISECONDS;
    if (moving) reframeAfterPause(stage, streak);
    else stage.reframe();
  }, PAUSE_MILLISECONDS);
}

export function isFramed(node: SceneNode | null): boolean {
  return !node || (node.framed && isFramed(node.parent));
}

/**
 * Has the camera frame the content again after `node` moved. While a script animates it, that waits
 * for a pause, so that the camera does not chase it and a frame does not measure the whole scene.
 */
export function reframeAfterMove(stage: Stage, node: SceneNode): void {
  if (!isFramed(node)) return;
  const streak = streakOf(stage);
  const now = performance.now();
  if (now - streak.lastMove > PAUSE_MILLISECONDS) streak.frames = 0;
  streak.lastMove = now;
  streak.movedThisFrame = true;
  if (streak.frames < STREAK_FRAMES) stage.reframe();
  else reframeAfterPause(stage, streak);
}
