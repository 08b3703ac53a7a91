import { vec4 } from 'gl-matrix';
import type { Frame } from './frame.js';
import type { IdleLevel } from './pass.js';
import type { PassRow } from './pass-row.js';
import { PassSlot, type SlotEvents } from './pass-slot.js';
import { PASSES, PICTURE_PHASES } from './passes.js';
import type { Pending } from './pending.js';
import type { ResourceName, Resources } from './resources.js';

function isWanted({ tier, when }: PassRow, frame: Frame): boolean {
  const { drawsEffects, refines } = frame.fallback;
  const allowed = tier === 'effect' ? drawsEffects : tier !== 'refinement' || refines;
  return allowed && (when?.(frame) ?? true);
}

/** Plans and runs the rows of passes.ts for one renderer. */
export class PassList {
  /** What the passes that are ready have made. */
  resources: Partial<Resources> = {};
  readonly #slots: PassSlot[];
  readonly #byName = new Map<string, PassSlot>();
  /** By the name of the row that each replaces. */
  readonly #replacements = new Map<string | undefined, PassSlot>();

  constructor(
    private readonly frame: Frame,
    events: SlotEvents,
  ) {
    this.#slots = PASSES.map((row) => new PassSlot(row, frame, events));
    for (const slot of this.#slots) {
      this.#byName.set(slot.row.name, slot);
      this.#replacements.set(slot.row.replaces, slot);
    }
  }

  get bytes(): number {
    return this.#slots.reduce((sum, { pass }) => sum + (pass?.bytes ?? 0), 0);
  }

  /** Whether some pass that frames do not wait for is on its way. */
  get arriving(): boolean {
    return this.#slots.some(({ background }) => background.busy);
  }

  /** Whether a row is called for, ready or not. */
  wants(name: string): boolean {
    const { row, leftOut } = this.#byName.get(name)!;
    return !leftOut && isWanted(row, this.frame);
  }

  /** Whether a row takes part in the frame, unless another replaces it. */
  draws(name: string): boolean {
    return this.#takesPart(this.#byName.get(name)!);
  }

  /** `given` holds the renderer's own resources. `blocking` gets what the next frame must wait for. */
  plan(given: Partial<Resources>, blocking: Pending): void {
    const awaited = new Set<ResourceName>();
    this.resources = { ...given };
    for (const slot of this.#slots) {
      slot.ready = false;
      if (!isWanted(slot.row, this.frame)) slot.drop();
      else if (!slot.leftOut) this.#planSlot(slot, blocking, awaited);
    }
  }

  draw(): void {
    const { frame } = this;
    // All are asked first, since one pass's work may change another's answer.
    for (const slot of this.#slots) slot.takesPart = this.#takesPart(slot);
    for (const { row, pass, inputs, takesPart } of this.#slots) {
      if (!takesPart || this.#replacements.get(row.name)?.takesPart) continue;
      pass!.draw?.(frame, inputs);
      if (row.fillsFrame) vec4.set(frame.extent, 0, 0, 1, 1);
    }
  }

  release(level: IdleLevel): void {
    for (const { pass } of this.#slots) pass?.release?.(level);
  }

  /** Destroys every pass. The next plan makes them anew. */
  clear(): void {
    for (const slot of this.#slots) slot.drop();
    this.resources = {};
  }

  /** `awaited` names the outputs of rows whose code the frame is waiting for. */
  #planSlot(slot: PassSlot, blocking: Pending, awaited: Set<ResourceName>): void {
    const { tier, reads = [], drawsTo = [], mayRead = [], makes = [] } = slot.row;
    const refines = tier === 'refinement';
    if (refines && !this.frame.shown) return;
    const needs = [...reads, ...drawsTo];
    const names = [...needs, ...mayRead];
    if (!slot.hasCode) (slot.loadsInBackground ? slot.background : blocking).add(slot.load());
    // Planning without an input that is about to come would compile the pass twice.
    if (!slot.hasCode || names.some((name) => awaited.has(name))) {
      if (!slot.loadsInBackground) for (const name of makes) awaited.add(name);
      return;
    }
    // Refinements leave the compiler to what the frame is waiting for.
    if (needs.some((name) => !this.resources[name]) || (refines && blocking.busy)) return;

    const inputs = Object.fromEntries(names.map((name) => [name, this.resources[name]]));
    const outputs = slot.plan(inputs as unknown as Resources, refines ? slot.background : blocking);
    slot.ready = !slot.background.busy;
    if (slot.ready) Object.assign(this.resources, outputs);
  }

  #takesPart({ ready, row, pass, inputs }: PassSlot): boolean {
    const { frame } = this;
    const { phases = PICTURE_PHASES } = row;
    return ready && phases.includes(frame.phase) && !pass!.skips?.(frame, inputs);
  }
}
