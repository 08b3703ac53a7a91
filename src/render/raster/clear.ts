import type { Frame } from '../frame.js';
import type { Pass } from '../pass.js';
import type { Inputs } from '../resources.js';

type In = Inputs<'color' | 'depth'>;

/** Starts a frame that has no G-buffer and no deferred lighting to do so. */
export class Clear implements Pass<In> {
  plan(): void {}

  draw({ encoder }: Frame, { color, depth }: In): void {
    encoder.beginRenderPass(color.pass('clear', depth, 'clear')).end();
  }
}
