import type { Inspector } from '../inspector.js';
import type { AugmentedReality } from './ar.js';
import type { AttributeName, Values } from './attributes.js';
import type { Controls } from './controls/controls.js';
import type { FileCamera } from './file-camera.js';
import type { Schema } from './schema.js';
import type { Viewer } from './viewer.js';

interface Instances {
  controls: Controls;
  ar: AugmentedReality;
  fileCamera: FileCamera;
  inspector: Inspector;
  schema: Schema;
}

type Name = keyof Instances;

interface Feature<Instance> {
  /** It is fetched once the first of these is set, and updated whenever one of them changes. */
  attributes: AttributeName[];
  /** Whether it can wait until the first picture is drawn. */
  late?: boolean;
  create(viewer: Viewer): Promise<Instance>;
}

const FEATURES: { [Key in Name]: Feature<Instances[Key]> } = {
  controls: {
    attributes: [
      'cameraControls',
      'touchAction',
      'disableZoom',
      'interactionPrompt',
      'interactionPromptStyle',
      'interactionPromptThreshold',
    ],
    late: true,
    create: async (viewer) => new (await import('./controls/controls.js')).Controls(viewer),
  },
  ar: {
    attributes: ['ar', 'arModes', 'src', 'iosSrc'],
    create: async ({ stage }) => new (await import('./ar.js')).AugmentedReality(stage),
  },
  fileCamera: {
    attributes: ['camera'],
    create: async (viewer) => new (await import('./file-camera.js')).FileCamera(viewer),
  },
  inspector: {
    attributes: ['debug', 'sdfResolution', 'sdfSlice'],
    create: async ({ stage }) => new (await import('../inspector.js')).Inspector(stage),
  },
  schema: {
    attributes: ['generateSchema', 'src', 'alt', 'poster', 'iosSrc'],
    create: async ({ stage }) => new (await import('./schema.js')).Schema(stage),
  },
};

const NAMES = Object.keys(FEATURES) as Name[];

/** The controllers whose code is fetched only when an attribute or a call asks for them. */
export class Features {
  readonly instances: Partial<Instances> = {};

  readonly #viewer: Viewer;
  readonly #starting: Partial<Record<Name, Promise<unknown>>> = {};
  #pictureDrawn = false;

  constructor(viewer: Viewer) {
    this.#viewer = viewer;
    const { stage } = viewer;
    for (const name of NAMES) {
      stage.watch(FEATURES[name].attributes, () => {
        this.#update(name);
        this.#startIfNeeded(name);
      });
    }
    // The inspector holds GPU memory, so it goes when the element does and comes back with it.
    stage.on('unseen', () => {
      if (stage.host.isConnected || !this.instances.inspector) return;
      this.instances.inspector.destroy();
      this.instances.inspector = this.#starting.inspector = undefined;
    });
    stage.on('renderer', () => this.#startIfNeeded('inspector'));
  }

  /** Resolves when those that were asked for so far are running. */
  get ready(): Promise<unknown> {
    return Promise.all(Object.values(this.#starting));
  }

  afterPicture(): Promise<unknown> {
    this.#pictureDrawn = true;
    for (const name of NAMES) this.#startIfNeeded(name);
    return this.ready;
  }

  /** Undefined if its code could not be fetched. */
  async get<Key extends Name>(name: Key): Promise<Instances[Key] | undefined> {
    const { stage } = this.#viewer;
    await (this.#starting[name] ??= stage.use(FEATURES[name].create(this.#viewer), (instance) => {
      this.instances[name] = instance;
      this.#update(name);
      stage.invalidate();
    }));
    return this.instances[name];
  }

  #startIfNeeded(name: Name): void {
    const { attributes, late } = FEATURES[name];
    const values: Values = this.#viewer.stage.values;
    if (values[attributes[0]] && (!late || this.#pictureDrawn)) void this.get(name);
  }

  #update(name: Name): void {
    this.instances[name]?.update(this.#viewer.stage.values);
  }
}
