import { nextTask } from '../base/time-slicer.js';
import { sharedDevice } from '../gpu/shared-device.js';
import type { SceneNode } from '../scene/node.js';
import { isSameGeometry, motionBetween, takeSnapshot, type Snapshot } from '../scene/snapshot.js';
import { bakeField, type BakedField } from './bake.js';
import { SdfField } from './sdf-field.js';
import { uniformScaleOf } from './similarity.js';

export interface PlacedField {
  field: SdfField;
  texture: GPUTexture;
}

interface Bake extends BakedField {
  snapshot: Snapshot;
}

/** Keeps a distance field in step with the framed content, one bake at a time. */
export class ContentField {
  /** The last one that was made. The content may have changed since. */
  placed: PlacedField | null = null;

  #resolution = 0;
  #bake?: Bake;
  #placedFor: Snapshot = [];
  #abort = new AbortController();
  #running: Promise<unknown> = Promise.resolve();
  #queued?: Promise<PlacedField>;

  constructor(
    private readonly root: SceneNode,
    private readonly onChange: () => void,
  ) {}

  /**
   * The field of the content as it is now. Changes that come while a bake runs let it finish, so an
   * animation cannot starve it; all calls in that time share the next one.
   */
  latest(resolution: number): Promise<PlacedField> {
    if (resolution !== this.#resolution) this.#cancel();
    this.#resolution = resolution;
    return (this.#queued ??= this.#running.then(() => {
      this.#queued = undefined;
      const { signal } = this.#abort;
      const updated = this.#update(signal);
      this.#running = updated.catch(() => signal.aborted || this.#replace(undefined));
      return updated.catch((error: unknown) => {
        if (!signal.aborted || this.#resolution === 0) throw error;
        return this.latest(this.#resolution);
      });
    }));
  }

  /** For when the field has become useless. Calls that still wait get a new one. */
  discard(): void {
    this.#cancel();
    this.#replace(undefined);
  }

  /** Rejects the calls that still wait. */
  destroy(): void {
    this.#resolution = 0;
    this.discard();
    this.#abort.abort();
  }

  #cancel(): void {
    this.#abort.abort();
    this.#abort = new AbortController();
  }

  async #update(signal: AbortSignal): Promise<PlacedField> {
    const device = await sharedDevice();
    // With many parts, a frame, a snapshot and its comparison each deserve a task of their own.
    await nextTask();
    const resolution = this.#resolution;
    const snapshot = takeSnapshot(this.root, true);
    await nextTask();
    signal.throwIfAborted();
    const bake = this.#bake;
    if (bake?.device === device && this.placed?.field.resolution === resolution) {
      if (isSameGeometry(this.#placedFor, snapshot)) return this.placed;
      const motion = motionBetween(bake.snapshot, snapshot);
      if (motion && uniformScaleOf(motion)) return this.#place(bake, snapshot, motion);
    }
    const baked = await bakeField(this.root, snapshot, { device, resolution, signal });
    this.#replace({ ...baked, snapshot });
    return this.placed!;
  }

  #replace(bake: Bake | undefined): void {
    if (bake === this.#bake) return;
    this.#bake?.texture.destroy();
    this.#bake = bake;
    if (bake) {
      this.#place(bake, bake.snapshot);
    } else {
      this.placed = null;
      this.#placedFor = [];
      this.onChange();
    }
  }

  #place({ grid, texture }: Bake, snapshot: Snapshot, motion?: number[]): PlacedField {
    this.placed = { field: new SdfField(grid, motion), texture };
    this.#placedFor = snapshot;
    this.onChange();
    return this.placed;
  }
}
