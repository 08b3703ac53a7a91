import { lazy } from '../../base/lazy.js';
import type { AugmentedReality } from './ar.js';
import type { AttributeName } from './attributes.js';
import type { BakedShadows } from './baked-shadows.js';
import type { Controls } from './controls/controls.js';
import type { FileCamera } from './file-camera.js';
import { sleep } from './frame-loop.js';
import type { Inspection } from '../inspection/inspection.js';
import type { AnimationController } from './animation-controller.js';
import type { Schema } from './schema.js';
import type { Viewer } from './viewer.js';

interface Instances {
  controls: Controls;
  animation: AnimationController;
  bakedShadows: BakedShadows;
  ar: AugmentedReality;
  fileCamera: FileCamera;
  inspector: Inspection;
  schema: Schema;
}

type Name = keyof Instances;

/** Each of these follows its attributes by itself once it is made. */
const MAKERS: { [Key in Name]: (viewer: Viewer) => Promise<Instances[Key]> } = {
  controls: async (viewer) =>
    new (await lazy(() => import('./controls/controls.js'))).Controls(viewer),
  animation: async ({ stage }) =>
    new (await lazy(() => import('./animation-controller.js'))).AnimationController(stage),
  bakedShadows: async ({ stage }) =>
    new (await lazy(() => import('./baked-shadows.js'))).BakedShadows(stage),
  ar: async ({ stage }) => new (await lazy(() => import('./ar.js'))).AugmentedReality(stage),
  fileCamera: async (viewer) =>
    new (await lazy(() => import('./file-camera.js'))).FileCamera(viewer),
  inspector: async ({ stage }) =>
    new (await lazy(() => import('../inspection/inspection.js'))).Inspection(stage),
  schema: async ({ stage }) => new (await lazy(() => import('./schema.js'))).Schema(stage),
};

/** The attributes that call for one at once. */
const TRIGGERS: [AttributeName, Name][] = [
  ['autoplay', 'animation'],
  ['animationName', 'animation'],
  ['ar', 'ar'],
  ['camera', 'fileCamera'],
  ['debug', 'inspector'],
  ['generateSchema', 'schema'],
];

/** How long a model waits for a controller that it can do without. */
const PATIENCE_MILLISECONDS = 5000;

/** The controllers whose code is fetched only when an attribute, a model or a call needs them. */
export class Features {
  readonly running: Partial<Instances> = {};

  readonly #viewer: Viewer;
  readonly #starting = new Map<Name, Promise<void>>();
  /** For each that was ever asked for, what a model waits for. */
  readonly #awaited = new Map<Name, Promise<void>>();

  constructor(viewer: Viewer) {
    this.#viewer = viewer;
    const { stage } = viewer;
    for (const [attribute, name] of TRIGGERS) {
      stage.watch([attribute], () => stage.values[attribute] && this.get(name));
    }
    // Controls wait for the first picture, which does not need them.
    const startControls = (): unknown =>
      stage.loaded && stage.values.cameraControls && this.get('controls');
    stage.watch(['cameraControls'], startControls);
    // The state changes too often to be a reason for trying again.
    stage.on('state', () => this.#awaited.has('controls') || startControls());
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
      // Listeners of `load` count on the animation methods.
      const patience = name === 'animation' ? [] : [sleep(PATIENCE_MILLISECONDS)];
      this.#awaited.set(name, Promise.race([starting, ...patience]));
    }
    await this.#starting.get(name);
    return this.running[name];
  }

  async #start<Key extends Name>(name: Key): Promise<void> {
    const { stage } = this.#viewer;
    await stage.use(MAKERS[name](this.#viewer), (instance) => {
      this.running[name] = instance;
      // A model that loaded without it has yet to start playing.
      if (name === 'animation' && stage.loaded) this.running.animation!.start();
      stage.invalidate();
    });
    if (this.running[name]) return;
    this.#starting.delete(name);
    stage.retryLater(() => void this.get(name));
  }
}
