import { messageOf } from '../../base/errors.js';
import { lazy } from '../../base/lazy.js';
import { retryPause, withinPatience } from '../patience.js';
import type { Effect, EffectClass, Frame } from './effect.js';

interface Row {
  name: string;
  when(frame: Frame): boolean;
  load(): Promise<{ default: EffectClass }>;
}

const EFFECTS: Row[] = [
  {
    name: 'skybox',
    when: ({ scene }) => scene.skybox !== null,
    load: () => lazy(() => import('./effects/skybox.js')),
  },
  {
    name: 'section caps',
    when: ({ settings }) => settings.section !== null,
    load: () => lazy(() => import('./effects/section-caps.js')),
  },
  {
    name: 'silhouettes',
    when: ({ settings }) => settings.ink !== undefined,
    load: () => lazy(() => import('./effects/silhouettes.js')),
  },
  {
    name: 'ground shadow',
    when: ({ scene }) => scene.shadowIntensity > 0,
    load: () => lazy(() => import('./effects/ground-shadow.js')),
  },
  {
    name: 'ghosts',
    when: ({ mirror }) => mirror.hasGhosts,
    load: () => lazy(() => import('./effects/ghosts.js')),
  },
  {
    name: 'bloom',
    when: ({ settings }) => settings.bloom > 0,
    load: () => lazy(() => import('./effects/bloom.js')),
  },
  {
    name: 'outline',
    when: ({ mirror }) => mirror.hasOutlines,
    load: () => lazy(() => import('./effects/outline.js')),
  },
];

interface Slot {
  row: Row;
  Class?: EffectClass;
  effect?: Effect;
  loading?: Promise<void>;
  failures: number;
  /** Set while it is left out. */
  retryTimer?: ReturnType<typeof setTimeout>;
}

/** The effects that one renderer needs now. Frames go without one whose code is late or missing. */
export class Effects {
  active: Effect[] = [];
  /** Rises when `active` changes. */
  version = 0;
  readonly #slots = EFFECTS.map((row): Slot => ({ row, failures: 0 }));

  /** `onChange` hears that an effect which was left out is worth another try. */
  constructor(
    private readonly frame: Frame,
    private readonly onChange: () => void,
  ) {}

  /** Adds the code that the next frame must wait for to `awaited`. */
  sync(awaited: unknown[]): void {
    let changed = false;
    for (const slot of this.#slots) {
      const wanted = slot.row.when(this.frame);
      if (wanted && !slot.Class && !slot.retryTimer) {
        slot.loading ??= this.#load(slot);
        if (slot.failures === 0) awaited.push(slot.loading);
      }
      if (Boolean(wanted && slot.Class) === Boolean(slot.effect)) continue;
      slot.effect?.destroy();
      slot.effect = wanted ? new slot.Class!(this.frame) : undefined;
      changed = true;
    }
    if (!changed) return;
    this.active = this.#slots.flatMap(({ effect }) => effect ?? []);
    this.version++;
  }

  release(): void {
    for (const slot of this.#slots) {
      clearTimeout(slot.retryTimer);
      slot.effect?.destroy();
      slot.effect = slot.retryTimer = undefined;
    }
    this.active = [];
    this.version++;
  }

  async #load(slot: Slot): Promise<void> {
    const arrival = slot.row.load().then((module) => {
      slot.Class = module.default;
      if (slot.failures > 0) this.onChange();
    });
    await withinPatience(arrival).catch((error: unknown) => {
      const retry = (): void => {
        slot.retryTimer = undefined;
        this.onChange();
      };
      slot.retryTimer = setTimeout(retry, retryPause(slot.failures++));
      const message = `Drawing without ${slot.row.name}: ${messageOf(error)}`;
      this.frame.mirror.shading.warn({ code: 'network', message });
    });
    slot.loading = undefined;
  }
}
