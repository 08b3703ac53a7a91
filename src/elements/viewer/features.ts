import { lazy } from '../../base/lazy.js';
import type { Dimensions } from '../measuring/dimensions.js';
import type { Measuring } from '../measuring/measuring.js';
import type { Explosion } from '../parts/explosion.js';
import type { Linework } from '../parts/linework.js';
import type { Looks } from '../parts/looks.js';
import type { AugmentedReality } from './ar.js';
import type { AttributeName } from './attributes.js';
import type { BakedShadows } from './baked-shadows.js';
import type { Controls } from './controls/controls.js';
import type { FileCamera } from './file-camera.js';
import { sleep } from './frame-loop.js';
import type { Inspection } from '../inspection/inspection.js';
import type { AnimationController } from './animation-controller.js';
import type { Schema } from './schema.js';
import type { Changed } from './update-order.js';
import type { Viewer } from './viewer.js';
import type { Walk } from './walk/walk.js';

interface Instances {
  controls: Controls;
  animation: AnimationController;
  bakedShadows: BakedShadows;
  ar: AugmentedReality;
  fileCamera: FileCamera;
  inspector: Inspection;
  schema: Schema;
  looks: Looks;
  linework: Linework;
  explosion: Explosion;
  dimensions: Dimensions;
  measuring: Measuring;
  walk: Walk;
}

type Name = keyof Instances;

type Constructor<Key extends Name> = new (viewer: Viewer) => Instances[Key];

const LOADERS: { [Key in Name]: () => Promise<Constructor<Key>> } = {
  controls: async () => (await lazy(() => import('./controls/controls.js'))).Controls,
  animation: async () =>
    (await lazy(() => import('./animation-controller.js'))).AnimationController,
  bakedShadows: async () => (await lazy(() => import('./baked-shadows.js'))).BakedShadows,
  ar: async () => (await lazy(() => import('./ar.js'))).AugmentedReality,
  fileCamera: async () => (await lazy(() => import('./file-camera.js'))).FileCamera,
  inspector: async () => (await lazy(() => import('../inspection/inspection.js'))).Inspection,
  schema: async () => (await lazy(() => import('./schema.js'))).Schema,
  looks: async () => (await lazy(() => import('../parts/looks.js'))).Looks,
  linework: async () => (await lazy(() => import('../parts/linework.js'))).Linework,
  explosion: async () => (await lazy(() => import('../parts/explosion.js'))).Explosion,
  dimensions: async () => (await lazy(() => import('../measuring/dimensions.js'))).Dimensions,
  measuring: async () => (await lazy(() => import('../measuring/measuring.js'))).Measuring,
  walk: async () => (await lazy(() => import('./walk/walk.js'))).Walk,
};

/** The attributes that have a controller fetched as soon as they are set. */
const TRIGGERS: [AttributeName, Name][] = [
  ['autoplay', 'animation'],
  ['animationName', 'animation'],
  ['ar', 'ar'],
  ['camera', 'fileCamera'],
  ['debug', 'inspector'],
  ['generateSchema', 'schema'],
  ['edges', 'linework'],
  ['lineWidth', 'linework'],
  ['explode', 'explosion'],
  ['dimensions', 'dimensions'],
  ['measure', 'measuring'],
];

/** How long a model waits for a controller that it can do without. */
const PATIENCE_MILLISECONDS = 5000;

/** The controllers whose code is fetched only when an attribute, a model or a call needs them. */
export class Features {
  readonly running: Partial<Instances> = {};

  readonly #viewer: Viewer;
  readonly #starting = new Map<Name, Promise<void>>();
  /** Each resolves when its controller is running, has failed or is overdue. */
  readonly #awaited = new Map<Name, Promise<void>>();

  constructor(viewer: Viewer) {
    this.#viewer = viewer;
  }

  update(changed: Changed): void {
    const { values } = this.#viewer.stage;
    for (const [attribute, name] of TRIGGERS) {
      if (changed(attribute) && values[attribute]) void this.get(name);
    }
    if (changed('edges') && values.edges === 0) void this.get('linework');
    if (changed('cameraMode') && values.cameraMode === 'walk') void this.get('walk');
    if (changed('cameraControls')) this.#startControls();
  }

  /** Only the first request starts here: the state changes too often to retry a failed one. */
  stateChanged(): void {
    if (!this.#awaited.has('controls')) this.#startControls();
  }

  /** Resolves when those that were asked for so far are running, have failed or are overdue. */
  get ready(): Promise<unknown> {
    return Promise.all(this.#awaited.values());
  }

  /** Undefined, after a warning, if its code could not be fetched. */
  async get<Key extends Name>(name: Key): Promise<Instances[Key] | undefined> {
    if (!this.#starting.has(name)) {
      const starting = this.#start(name);
      this.#starting.set(name, starting);
      this.#awaited.set(name, Promise.race([starting, sleep(PATIENCE_MILLISECONDS)]));
    }
    await this.#starting.get(name);
    return this.running[name];
  }

  /** Controls wait for the first picture, which does not need them. */
  #startControls(): void {
    const { loaded, values } = this.#viewer.stage;
    if (loaded && values.cameraControls) void this.get('controls');
  }

  async #start<Key extends Name>(name: Key): Promise<void> {
    const { stage } = this.#viewer;
    await stage.use(LOADERS[name](), (Controller: Constructor<Key>) => {
      this.running[name] = new Controller(this.#viewer);
      // It may have parts to add to the shadow tree.
      stage.host.requestUpdate();
      // A model that loaded without it has yet to start playing.
      if (name === 'animation' && stage.loaded) this.running.animation!.start();
      stage.invalidate();
    });
    if (this.running[name]) return;
    this.#starting.delete(name);
    stage.retryLater(() => void this.get(name));
  }
}
