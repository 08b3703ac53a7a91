import shader from '../../../shaders/post/bloom.wgsl';
import { attachment, drawFullscreen, readerOf } from '../../gpu/fullscreen.js';
import { ADDITIVE, type Pipeline, PREMULTIPLIED_OVER } from '../../gpu/pipelines.js';
import { fullLevelCount } from '../../gpu/render-texture.js';
import type { Frame } from '../frame.js';
import type { Pass } from '../pass.js';
import type { Pending } from '../pending.js';
import type { Inputs } from '../resources.js';
import { COLOR_FORMAT } from '../targets.js';

type In = Inputs<'color'>;

/** The chain stops this many levels short of one texel, so the glow's width follows the picture's. */
const SKIPPED_LEVELS = 3;

/** Spreads light that is brighter than white. */
export default class Bloom implements Pass<In> {
  #extract!: Pipeline;
  #shrink!: Pipeline;
  #spread!: Pipeline;
  #add!: Pipeline;

  plan({ gpu }: Frame, _inputs: In, pending: Pending): void {
    const layouts = [gpu.layout(['texture', 'sampler'])];
    const compile = (fragment: string, blend?: GPUBlendState): Pipeline =>
      pending.pipeline(
        gpu.pipelines.render({
          shader,
          fragment,
          layouts,
          targets: [{ format: COLOR_FORMAT, blend }],
        }),
      );
    this.#extract = compile('extractGlow');
    this.#shrink = compile('shrinkGlow');
    this.#spread = compile('spreadGlow', ADDITIVE);
    this.#add = compile('addGlow', { color: ADDITIVE.color, alpha: PREMULTIPLIED_OVER.alpha });
  }

  draw({ gpu, encoder, targets, settings }: Frame, { color }: In): void {
    const width = Math.ceil(targets.width / 2);
    const height = Math.ceil(targets.height / 2);
    const levels = Math.max(fullLevelCount(width, height) - SKIPPED_LEVELS, 1);
    const glow = targets.get('glow', COLOR_FORMAT, { width, height, levels });
    const filter = (
      pipeline: Pipeline,
      from: GPUTextureView,
      to: GPUTextureView,
      loadOp: GPULoadOp,
      instance = 0,
    ): void => {
      const pass = { label: 'bloom', colorAttachments: [attachment(to, loadOp)] };
      drawFullscreen(encoder, pass, pipeline, [readerOf(gpu, from)], instance);
    };

    filter(this.#extract, color.light.view, glow.slice(0), 'clear');
    for (let level = 1; level < levels; level++) {
      filter(this.#shrink, glow.slice(level - 1), glow.slice(level), 'clear');
    }
    for (let level = levels - 1; level > 0; level--) {
      filter(this.#spread, glow.slice(level), glow.slice(level - 1), 'load');
    }
    const strength = Math.round(Math.min((settings.bloom * 1000) / levels, 1e6));
    filter(this.#add, glow.slice(0), color.light.view, 'load', strength);
  }
}
