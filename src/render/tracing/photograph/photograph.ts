import shader from '../../../../shaders/tracing/photograph/show.wgsl';
import { messageOf } from '../../../base/errors.js';
import { Watch } from '../../../base/watch.js';
import { drawFullscreen } from '../../../gpu/fullscreen.js';
import type { Pipeline } from '../../../gpu/pipelines.js';
import { tracingProfileOf } from '../../../gpu/tracing-profile.js';
import type { Frame } from '../../frame.js';
import { isTraceable } from '../../gpu-scene/tlas-leaves.js';
import { Idle, type IdleLevel, type Pass } from '../../pass.js';
import type { Pending } from '../../pending.js';
import { forwardTechnique } from '../../raster/forward.js';
import { MeshPass } from '../../raster/mesh-pass.js';
import type { Inputs, Outputs, TracedLight } from '../../resources.js';
import { SHADED_TARGETS } from '../../targets.js';
import { viewLayout } from '../../view.js';
import { StepBudget } from '../step-budget.js';
import { listEmitters } from './emitters.js';
import { type PhotographKernels, photographKernels } from './kernels.js';
import { Shot } from './shot.js';

type In = Inputs<'tracedLight' | 'ibl' | 'lighting' | 'color' | 'depth'>;

const PRINT_KINDS = ['uint', 'uint'] as const;

function warnOf({ warn }: Frame, cause: string): void {
  warn({ code: 'quality-reduced', message: `The picture is not path traced: ${cause}` });
}

/**
 * `quality="best"`: once the tracer has readied the scene, it traces whole paths from the camera, and
 * puts their picture in the rasterised one's place. Lines and points are drawn over that again.
 */
export default class Photograph implements Pass<In, Outputs<'tracedLight'>>, TracedLight {
  readonly #overlays = new MeshPass();
  readonly #budget: StepBudget;
  readonly #restarts = new Watch();
  #inputs!: In;
  #show!: Pipeline;
  #kernels!: PhotographKernels;
  #shot?: Shot;
  /** Aborts the making of the shot. It is there from when that begins. */
  #setup?: AbortController;
  #state: 'waiting' | 'tracing' | 'failed' = 'waiting';
  /** Whether the frame's phase is the shot's, and not that of the tracer before it. */
  #hasTurn = false;
  /** The last that was reported. */
  #progress?: number;

  constructor({ gpu }: Frame) {
    this.#budget = new StepBudget(gpu, tracingProfileOf(gpu).photograph.step);
  }

  get bytes(): number {
    return this.#shot?.bytes ?? 0;
  }

  get unfinished(): boolean {
    return this.#state === 'tracing' && !this.#shot!.finished;
  }

  plan(frame: Frame, inputs: In, pending: Pending): Outputs<'tracedLight'> {
    const { gpu, gpuScene } = frame;
    this.#inputs = inputs;
    if (tracingProfileOf(gpu).compilesAhead) {
      // A failure comes up again when they are needed.
      photographKernels(frame, inputs.lighting).ready.catch(() => {});
    }
    const overlays = gpuScene.draws.filter(({ variant }) => variant.topology !== 'triangles');
    this.#overlays.plan(frame, pending, overlays, (it) => forwardTechnique(inputs.lighting, it));
    const layouts = [viewLayout(gpu), gpu.layout(PRINT_KINDS)];
    this.#show = pending.pipeline(
      gpu.pipelines.render({
        shader,
        fragment: 'showPhotograph',
        targets: SHADED_TARGETS,
        layouts,
      }),
    );
    return { tracedLight: this };
  }

  nextPhase(frame: Frame): 'idle' | 'placing' | 'tracing' | 'final' {
    const { tracedLight } = this.#inputs;
    if (this.#restarts.see(frame.restarts).changed()) this.#restart();
    const phase = tracedLight.nextPhase(frame);
    this.#hasTurn = false;
    if (phase !== 'final' || this.#state === 'failed') return phase;
    if (!tracedLight.bindings) {
      this.#restart();
      if (frame.gpuScene.draws.some(({ instances }) => instances.some(isTraceable))) {
        warnOf(frame, 'this GPU cannot send rays through the scene.');
      }
      return 'final';
    }
    if (!this.#setup) void this.#setUp(frame, (this.#setup = new AbortController()).signal);
    if (this.#state === 'waiting') return 'idle';
    this.#hasTurn = true;
    return this.#shot!.printed ? 'final' : 'tracing';
  }

  draw(frame: Frame, inputs: In): void {
    if (this.#restarts.see(frame.restarts).changed()) this.#restart();
    if (!this.#hasTurn) return;
    const shot = this.#shot!;
    if (frame.phase === 'final') this.#drawPrint(frame, inputs, shot);
    this.#budget.collect();
    if (frame.phase === 'tracing') shot.advance(frame, this.#kernels, inputs, this.#budget);
    // Tracing goes on while a draft fades in. The tracer is asked first, as the arenas may have moved.
    else if (inputs.tracedLight.nextPhase(frame) === 'final' && inputs.tracedLight.bindings) {
      shot.expose(frame, this.#kernels, inputs, this.#budget);
    }
    const isShown = shot.finished && frame.phase === 'final' && frame.fade === 1;
    this.#report(frame, isShown ? 1 : Math.min(Math.floor(shot.progress * 100) / 100, 0.99));
  }

  release(level: IdleLevel): void {
    if (level >= Idle.SETTLED) this.#restart();
  }

  destroy(): void {
    this.#restart();
    this.#budget.destroy();
  }

  async #setUp(frame: Frame, signal: AbortSignal): Promise<void> {
    const { tracedLight, lighting } = this.#inputs;
    this.#report(frame, 0);
    try {
      const kernels = photographKernels(frame, lighting);
      const listing = listEmitters(tracedLight.bindings!, signal);
      const [emitters] = await Promise.all([listing, kernels.ready]);
      signal.throwIfAborted();
      await frame.gpu.guardMemory(() => (this.#shot = new Shot(frame, emitters)));
      signal.throwIfAborted();
      this.#kernels = kernels;
      this.#state = 'tracing';
    } catch (error) {
      if (signal.aborted) return;
      this.#restart();
      this.#state = 'failed';
      warnOf(frame, messageOf(error));
    }
  }

  #drawPrint(frame: Frame, { color, depth, lighting }: In, shot: Shot): void {
    const { gpu, encoder, view } = frame;
    const { print, guides } = shot.denoiser;
    const group = gpu.bindGroup(gpu.layout(PRINT_KINDS), [print, guides.view]);
    drawFullscreen(encoder, color.pass('photograph'), this.#show, [view.bindGroup, group]);
    if (this.#overlays.draws.length > 0) {
      this.#overlays.draw(frame, color.pass('overlays', depth), lighting.bindGroup());
    }
    shot.printed = false;
  }

  #report(frame: Frame, progress: number): void {
    if (progress !== this.#progress) frame.onProgress((this.#progress = progress));
  }

  #restart(): void {
    this.#setup?.abort();
    this.#shot?.destroy();
    this.#setup = this.#shot = this.#progress = undefined;
    this.#hasTurn = false;
    if (this.#state !== 'failed') this.#state = 'waiting';
    this.#budget.restart();
  }
}
