import type { Stage } from '../stage.js';

const pending = new WeakMap<Stage, Promise<void>>();
let nextMicrotask: Promise<void> | undefined;

/** Marks every stage as pending for a microtask, since a removed element's stage is not known. */
export function noteQueuedChange(): void {
  nextMicrotask ??= Promise.resolve().then(() => (nextMicrotask = undefined));
}

/** `applied` resolves once the changes to the stage's child elements have reached the scene. */
export function trackChildChanges(stage: Stage, applied: Promise<void>): void {
  pending.set(stage, applied);
  stage.track(applied.then(() => pending.get(stage) === applied && pending.delete(stage)));
}

/** Resolves once queued changes to child elements are in the scene. Undefined if there are none. */
export function pendingChildChanges(stage: Stage): Promise<void> | undefined {
  return pending.get(stage) ?? nextMicrotask;
}
