import type { Frame } from '../frame.js';
import type { Pass } from '../pass.js';
import type { Pending } from '../pending.js';
import type { Inputs } from '../resources.js';

type In = Inputs<'debugView' | 'color' | 'depth'>;

/** Runs the renderer's debug view, which its owner makes and destroys. */
export class DebugPass implements Pass<In> {
  plan(frame: Frame, { debugView }: In, pending: Pending): void {
    debugView.plan(frame, pending);
  }

  draw(frame: Frame, inputs: In): void {
    inputs.debugView.draw(frame, inputs);
  }
}
