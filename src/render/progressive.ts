import type { PictureChange } from './changes.js';
import type { Frame } from './frame.js';
import { interleavedJitterOf, jitterOf, movingJitterOf } from './jitter.js';
import type { PassList } from './pass-list.js';

/** Enough to smooth the edges of a picture that traced light is about to replace. */
const INTERIM_SAMPLES = 4;
/** Interleaved frames take turns among four pixels, so these are two and four samples of each. */
const INTERLEAVED_SAMPLES = { interim: 8, final: 16 };

/**
 * Takes a picture from moving to settled. A change draws a moving frame and starts over. After that
 * come a few interim samples, the tracer's steps and the final samples; without traced light, only
 * the final ones.
 */
export class Progressive {
  #state: 'interim' | 'tracing' | 'final' | 'settled' = 'interim';
  #sample = 0;

  constructor(
    private readonly frame: Frame,
    private readonly passes: PassList,
  ) {}

  get settled(): boolean {
    return this.#state === 'settled';
  }

  /** Whether the last frame took the last interim sample, so that the tracer is about to allocate. */
  get startsTracing(): boolean {
    return this.#state === 'tracing' && this.frame.phase === 'interim';
  }

  /** Sets the next frame's phase, sample and jitter. */
  advance(change: PictureChange): void {
    const { frame } = this;
    frame.view.jitter.fill(0);
    frame.cut = change === 'cut';
    if (change) return this.#move();
    if (this.#state === 'tracing') {
      frame.phase = this.#tracingPhase();
      if (frame.phase !== 'final') return;
      this.#state = 'final';
    }
    if (this.#state === 'settled') frame.phase = 'idle';
    else this.#takeSample(this.#state);
  }

  get #tracesLight(): boolean {
    return this.passes.wants('traced light');
  }

  #move(): void {
    const { frame } = this;
    frame.phase = 'moving';
    frame.restarts++;
    this.#state = this.#tracesLight ? 'interim' : 'final';
    this.#sample = 0;
    if (this.passes.draws('TAA')) movingJitterOf(frame.view.jitter, frame.restarts);
  }

  #tracingPhase(): Frame['phase'] {
    const { frame, passes } = this;
    if (!frame.shown || passes.arriving) return 'idle';
    return passes.resources.tracedLight?.nextPhase(frame) ?? 'final';
  }

  #takeSample(phase: 'interim' | 'final'): void {
    const { frame } = this;
    const { interleaved } = frame.settings;
    const { width, height } = frame.output;
    const counts = interleaved
      ? INTERLEAVED_SAMPLES
      : { interim: INTERIM_SAMPLES, final: frame.gpu.profile.stillSamples(width * height) };
    frame.phase = phase;
    frame.sample = this.#sample++;
    (interleaved ? interleavedJitterOf : jitterOf)(frame.view.jitter, frame.sample, counts[phase]);
    // Traced light comes in over the whole average; smoother edges need less hiding.
    frame.fade = Math.min(this.#sample / counts[this.#tracesLight ? phase : 'interim'], 1);
    if (this.#sample < counts[phase]) return;
    this.#sample = 0;
    this.#state = phase === 'interim' ? 'tracing' : 'settled';
    // A photograph shows drafts, each of which takes its own final samples.
    if (this.passes.resources.tracedLight?.unfinished) this.#state = 'tracing';
  }
}
