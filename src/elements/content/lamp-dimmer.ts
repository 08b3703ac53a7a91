import { mat4 } from 'gl-matrix';
import { measureGlare } from '../../scene/glare.js';
import type { Light } from '../../scene/light.js';
import type { Model } from '../../scene/model.js';
import type { Stage } from '../stage.js';
import { parseAttribute } from '../values/attributes.js';
import { ATTRIBUTES } from '../viewer/attributes.js';
import { loadedModelsOf } from './stage-models.js';

const WARNING = {
  code: 'lights-dimmed',
  message:
    "A file's lamps would burn the model out to white, so they are dimmed. Set exposure for their true values.",
};

/** The tolerance for comparing scales: rotating a matrix changes its scale by rounding errors. */
const SAME_SCALE = 1e-6;

/** Scales all the lamps of one model by one factor, which keeps their balance. */
class Dimmer {
  #gain = 1;
  readonly #model: Model;
  #gainAt?: (scale: number) => number;
  #measured = { scale: NaN, gain: 1 };
  #installed = false;

  constructor(model: Model) {
    this.#model = model;
  }

  /** Returns whether the lamps are dimmed. */
  update(wanted: boolean): boolean {
    this.#gain = wanted ? this.#neededGain() : 1;
    if (this.#gain < 1 && !this.#installed) {
      this.#installed = true;
      for (const node of this.#model.nodes) if (node.light) node.light = this.#dimmed(node.light);
    }
    return this.#gain < 1;
  }

  #neededGain(): number {
    const { root } = this.#model;
    root.update();
    // A smaller model has its lamps nearer.
    const scale = Math.cbrt(Math.abs(mat4.determinant(root.worldMatrix)));
    if (!(Math.abs(scale - this.#measured.scale) <= SAME_SCALE * scale)) {
      this.#gainAt ??= measureGlare(this.#model);
      this.#measured = { scale, gain: this.#gainAt(scale) };
    }
    return this.#measured.gain;
  }

  /** A live view, as clips go on writing the file's own values to `light`. */
  #dimmed(light: Light): Light {
    return Object.create(light, { intensity: { get: () => light.intensity * this.#gain } });
  }
}

const dimmers = new WeakMap<Model, Dimmer>();
const watched = new WeakSet<Stage>();

/** From now on, dims the lamps of each file that they would burn out, while `exposure` is not set. */
export function dimLamps(stage: Stage): void {
  if (watched.has(stage)) return;
  watched.add(stage);
  stage.addTicker(() => {
    const wanted = parseAttribute(stage.host, 'exposure', ATTRIBUTES.exposure) === undefined;
    for (const model of loadedModelsOf(stage)) {
      if (model.lights.length === 0) continue;
      if (!dimmers.has(model)) dimmers.set(model, new Dimmer(model));
      if (dimmers.get(model)!.update(wanted)) stage.warn(WARNING);
    }
    return false;
  });
}
