import { CustomBlending, OneFactor, OneMinusSrcAlphaFactor, OneMinusSrcColorFactor } from 'three';
import fragmentShader from '../../../../shaders/webgl/bloom.glsl';
import type { Effect, Frame } from '../effect.js';
import { ORDER } from '../order.js';
import { OVER, Screen, Target } from '../screen.js';

/** The chain stops at about this size, so the glow's width follows the picture's. */
const SMALLEST = 8;

const step = (name: string, more?: object): Screen =>
  new Screen({ fragmentShader, defines: { [name]: true }, ...more });

/** Spreads light that is brighter than white. The canvas holds none, so the scene is drawn again at half size. */
export default class Bloom implements Effect {
  readonly object = step('ADD', {
    ...OVER,
    transparent: true,
    blendDst: OneMinusSrcColorFactor,
    blendDstAlpha: OneMinusSrcAlphaFactor,
  });
  readonly #extract = step('EXTRACT');
  readonly #shrink = step('SHRINK');
  readonly #spread = step('SPREAD', {
    blending: CustomBlending,
    blendSrc: OneFactor,
    blendDst: OneFactor,
  });
  readonly #light = new Target({ depthBuffer: true, samples: 4 });
  readonly #chain: Target[] = [];

  constructor() {
    this.object.renderOrder = ORDER.bloom;
  }

  get bytes(): number {
    return [this.#light, ...this.#chain].reduce((sum, { bytes }) => sum + bytes, 0);
  }

  prepare(frame: Frame): void {
    const { context, settings, threeScene, eye } = frame;
    const [width, height] = [Math.ceil(frame.width / 2), Math.ceil(frame.height / 2)];
    const levels = Math.max(Math.floor(Math.log2(Math.max(width, height) / SMALLEST)) + 1, 1);
    const chain = this.#chain;
    for (const unused of chain.splice(levels)) unused.dispose();
    for (let level = 0; level < levels; level++) {
      (chain[level] ??= new Target()).setSize(width >> level || 1, height >> level || 1);
    }

    this.#light.bind(frame, width, height);
    // What follows it, such as an outline, does not glow, and has yet to be prepared.
    const { children } = threeScene;
    threeScene.children = children.slice(0, children.indexOf(this.object));
    context.renderer.render(threeScene, eye);
    threeScene.children = children;
    this.#extract
      .set({ source: this.#light.texture, strength: settings.exposure })
      .drawTo(frame, chain[0]);
    for (let level = 1; level < levels; level++) {
      this.#shrink.set({ source: chain[level - 1].texture }).drawTo(frame, chain[level]);
    }
    context.renderer.autoClear = false;
    for (let level = levels - 1; level > 0; level--) {
      this.#spread.set({ source: chain[level].texture }).drawTo(frame, chain[level - 1]);
    }
    context.renderer.autoClear = true;
    this.object.set({ source: chain[0].texture, strength: settings.bloom / levels });
  }

  releaseTargets(): void {
    for (const target of [this.#light, ...this.#chain.splice(0)]) target.release();
  }

  destroy(): void {
    this.releaseTargets();
    for (const screen of [this.object, this.#extract, this.#shrink, this.#spread]) screen.destroy();
  }
}
