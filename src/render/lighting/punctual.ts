import noShadows from '../../../shaders/lighting/no-shadows.wgsl';
import punctualShader from '../../../shaders/lighting/punctual.wgsl';
import { lazy } from '../../base/lazy.js';
import { constants, type ShaderSource } from '../../gpu/pipelines.js';
import type { Frame, Pass } from '../frame.js';
import { OnDemand } from '../on-demand.js';
import type { Pending } from '../pending.js';
import { LightBins } from './light-bins.js';

/** What directional, point and spot lights add to a frame. */
export default class Punctual implements Pass {
  readonly shadows = new OnDemand(() => lazy(() => import('./shadow-maps.js')));
  shader: ShaderSource = [];
  readonly #bins = new LightBins();

  get bytes(): number {
    return this.shadows.pass?.bytes ?? 0;
  }

  plan(frame: Frame, pending: Pending): void {
    const { hasGlobal, hasRanged, hasShadows } = frame.lighting.lights;
    this.shadows.plan(frame, pending, hasShadows);
    this.shader = [
      constants({ GLOBAL_LIGHTS: hasGlobal, RANGED_LIGHTS: hasRanged }),
      ...(this.shadows.pass?.shader ?? noShadows),
      ...punctualShader,
    ];
  }

  draw(frame: Frame): void {
    this.shadows.pass?.draw(frame);
    if (frame.lighting.lights.hasRanged) this.#bins.fill(frame);
  }

  destroy(): void {
    this.shadows.destroy();
  }
}
