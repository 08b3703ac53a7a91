import type { ViewerStage } from './viewer-stage.js';

/** Takes a share from 0 to 1. At 1 the activity is over. */
export type Report = (fraction: number) => void;

/** Merges overlapping downloads into one `progress` that never falls. */
export class Progress {
  total = 0;

  readonly #stage: ViewerStage;
  /** What is left of each activity. */
  readonly #left = new Map<Report, number>();

  constructor(stage: ViewerStage) {
    this.#stage = stage;
  }

  begin(reason: string): Report {
    const report: Report = (fraction) => {
      const step = (this.#left.get(report) ?? -Infinity) - (1 - fraction);
      if (!(step > 0)) return;
      const allLeft = [...this.#left.values()].reduce((sum, left) => sum + left);
      if (fraction < 1) this.#left.set(report, 1 - fraction);
      else this.#left.delete(report);
      this.#show(this.#left.size ? this.total + ((1 - this.total) * step) / allLeft : 1, reason);
    };
    this.#left.set(report, 1);
    if (this.#left.size === 1) this.#show(0, reason);
    return report;
  }

  #show(totalProgress: number, reason: string): void {
    this.total = totalProgress;
    this.#stage.host.requestUpdate();
    this.#stage.emit('progress', { totalProgress, reason });
  }
}
