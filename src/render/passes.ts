import { vec4 } from 'gl-matrix';
import { lazy } from '../base/lazy.js';
import type { DebugView } from './debug/debug-view.js';
import type { Frame, Pass } from './frame.js';
import type { Refiner } from './refiner.js';
import { OnDemand } from './on-demand.js';
import { DeferredLighting } from './lighting/deferred.js';
import type { Pending } from './pending.js';
import { depthAttachment } from './targets.js';

/** The passes from a scene to its lit, unresolved picture. `draw` is one frame, in order. */
export class Picture {
  readonly #deferred = new DeferredLighting();
  readonly #optional = {
    caps: new OnDemand(() => lazy(() => import('./raster/section-caps.js')), 'section caps'),
    skybox: new OnDemand(() => lazy(() => import('./lighting/skybox.js')), 'the skybox'),
    forward: new OnDemand(() => lazy(() => import('./raster/forward.js'))),
    ground: new OnDemand(
      () => lazy(() => import('./lighting/ground-shadow.js')),
      'the ground shadow',
    ),
    transparent: new OnDemand(() => lazy(() => import('./raster/transparent.js'))),
    bloom: new OnDemand(() => lazy(() => import('./post/bloom.js')), 'bloom'),
    outline: new OnDemand(() => lazy(() => import('./post/outline.js')), 'outlines'),
    occlusion: new OnDemand<Refiner>(() => lazy(() => import('./lighting/occluded-lighting.js'))),
    peeling: new OnDemand(() => lazy(() => import('./raster/depth-peeling.js'))),
  };
  /** Whether the passes of `planExtras` have all that they asked for. */
  extrasReady = false;

  /** What improves a still picture beyond smoothing its edges, if anything does. */
  get refiner(): Refiner | undefined {
    return this.extrasReady ? this.#optional.occlusion.pass : undefined;
  }

  get bytes(): number {
    const passes: OnDemand<Pass>[] = Object.values(this.#optional);
    return passes.reduce((sum, { pass }) => sum + (pass?.bytes ?? 0), 0);
  }

  plan(frame: Frame, pending: Pending, debugView: DebugView | null): void {
    const { scene, settings, gpuScene } = frame;
    const { drawsEffects, defersShading } = frame.fallback;
    const optional = this.#optional;
    frame.lighting.plan(frame, pending);
    frame.gbuffer.plan(frame, pending);
    optional.caps.plan(
      frame,
      pending,
      drawsEffects && settings.section !== null && !debugView?.section,
    );
    // Otherwise the passes that shade would compile twice.
    if (!frame.lighting.hasItsCode) return;
    if (defersShading) this.#deferred.plan(frame, pending);
    optional.skybox.plan(frame, pending, drawsEffects && scene.skybox !== null);
    optional.forward.plan(frame, pending, gpuScene.forward.length > 0);
    optional.ground.plan(frame, pending, drawsEffects && scene.shadowIntensity > 0);
    optional.transparent.plan(frame, pending, gpuScene.transparent.length > 0);
    optional.bloom.plan(frame, pending, drawsEffects && settings.bloom > 0);
    optional.outline.plan(frame, pending, drawsEffects && gpuScene.hasOutlines);
    debugView?.plan(frame, pending);
  }

  /** Passes that a picture can do without, and so never waits for. */
  planExtras(frame: Frame, background: Pending, wanted: boolean): void {
    const { occlusion, peeling } = this.#optional;
    occlusion.plan(frame, background, wanted);
    peeling.plan(frame, background, wanted && frame.gpuScene.transparent.length > 0);
  }

  draw(frame: Frame, debugView: DebugView | null): void {
    frame.view.extentOf(frame.gpuScene.bounds, frame.extent);
    if (debugView?.replacesScene) this.#clear(frame);
    else this.#drawScene(frame);
    debugView?.draw(frame);
    const { skybox, ground, bloom, outline } = this.#optional;
    outline.pass?.draw(frame);
    const spreads = debugView ?? skybox.pass ?? ground.pass ?? bloom.pass ?? outline.pass;
    if (spreads) vec4.set(frame.extent, 0, 0, 1, 1);
  }

  /** Fills the G-buffer. */
  readonly drawSurfaces = (frame: Frame): void => {
    frame.gbuffer.draw(frame);
    this.#optional.caps.pass?.draw(frame);
  };

  restart(): void {
    this.#optional.occlusion.pass?.restart();
  }

  releaseTargets(): void {
    this.#optional.occlusion.pass?.releaseTargets();
  }

  destroy(): void {
    for (const pass of Object.values(this.#optional)) pass.destroy();
  }

  #drawScene(frame: Frame): void {
    const { skybox, forward, ground, transparent, peeling, bloom } = this.#optional;
    if (frame.fallback.defersShading) {
      frame.lighting.draw(frame);
      this.drawSurfaces(frame);
      (this.refiner ?? this.#deferred).draw(frame);
    } else this.#clear(frame);
    skybox.pass?.draw(frame);
    forward.pass?.draw(frame);
    ground.pass?.draw(frame, this.refiner);
    const exactOrder = frame.final && this.extrasReady ? peeling.pass : undefined;
    (exactOrder ?? transparent.pass)?.draw(frame);
    bloom.pass?.draw(frame);
  }

  #clear(frame: Frame): void {
    const { encoder, targets } = frame;
    frame.lighting.draw(frame);
    const pass = targets.shadedPass('clear', 'none');
    pass.depthStencilAttachment = depthAttachment(targets.depth.view);
    encoder.beginRenderPass(pass).end();
  }
}
