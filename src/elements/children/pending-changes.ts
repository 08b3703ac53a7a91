import type { Stage } from '../stage.js';

const pending = new WeakMap<Stage, Promise<void>>();
let nextMicrotask: Promise<void> | undefined;

/** Call it once a change is queued. That of an element which was removed names no stage. */
export function noteQueuedChange(): void {
  nextMicrotask ??= Promise.resolve().then(() => (nextMicrotask = undefined));
}

/** `applied` resolves once the changes to the stage's child elements have reached the scene. */
export function trackChildChanges(stage: Stage, applied: Promise<void>): void {
  pending.set(stage, applied);
  stage.track(applied.then(() => pending.get(stage) === applied && pending.delete(stage)));
}

/** Undefined if the scene has all of them already. */
export function pendingChildChanges(stage: Stage): Promise<void> | undefined {
  return pending.get(stage) ?? nextMicrotask;
}
