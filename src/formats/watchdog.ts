import { TaosError } from '../base/errors.js';

/** Silence is counted in ticks, not by the clock, so that a busy page is not taken for it. */
export const TICK_MILLISECONDS = 500;
/** A download that lasts this long is slow. It is counted in short pulses, for the same reason. */
export const SLOW_MILLISECONDS = 400;
const PULSES = 10;
/** After this much silence, what can be shown is shown. */
const STALL_SECONDS = 4;
/** After this much, the download has failed. */
const DEAD_SECONDS = 120;
/** Over HTTP/1.1 a browser sends an origin this many requests at once, and queues the rest. */
const CONNECTIONS = 6;

/** A file that is being fetched. */
export interface Watched {
  readonly url: string;
  readonly origin: string | undefined;
  /** Its load cannot end without it. */
  readonly essential: boolean;
  /** False between tries. */
  readonly connected: boolean;
  /** Drops the request if the page can do without it, to make it again when there is room. */
  makeWay(): void;
  giveUp(reason: string): void;
}

/** Every file on its way to the page, oldest first. */
const watched = new Map<Watched, Watchdog>();

function requestsTo(origin: string | undefined): Watched[] {
  return [...watched.keys()].filter((file) => file.connected && file.origin === origin);
}

/** Whether one more request would still leave a connection free. */
export function hasRoom(origin: string | undefined): boolean {
  return requestsTo(origin).length < CONNECTIONS - 1;
}

export function isStalled(url: string): boolean {
  return [...watched].some(([file, watchdog]) => file.url === url && watchdog.stalled);
}

const silence = (seconds: number): string => `the server has sent nothing for ${seconds} seconds`;

export function stallError(name: string): TaosError {
  return new TaosError('network', `${name}: ${silence(STALL_SECONDS)}.`);
}

/** Notices when all the files of one load are silent. On a slow link, some always are. */
export class Watchdog {
  readonly #files = new Set<Watched>();
  readonly #waiters: (() => void)[] = [];
  #silentSeconds = 0;
  #timer?: ReturnType<typeof setInterval>;
  #pulse?: ReturnType<typeof setInterval>;
  #pulses = 0;
  /** Is called again and again for as long as files are on their way. */
  onSlow?: () => void;

  /** `onBlocked` hears of each stall that an essential file is part of. */
  constructor(private readonly onBlocked?: () => void) {}

  get silentSeconds(): number {
    return this.#silentSeconds;
  }

  get stalled(): boolean {
    return this.#silentSeconds >= STALL_SECONDS;
  }

  whenStalled(): Promise<void> {
    return new Promise((resolve) => (this.stalled ? resolve() : this.#waiters.push(resolve)));
  }

  add(file: Watched): void {
    this.#files.add(file);
    watched.set(file, this);
    this.#silentSeconds = 0;
    this.#timer ??= setInterval(() => this.#tick(), TICK_MILLISECONDS);
    this.#pulse ??= setInterval(() => {
      if (++this.#pulses % PULSES === 0) this.onSlow?.();
    }, SLOW_MILLISECONDS / PULSES);
  }

  delete(file: Watched): void {
    this.#files.delete(file);
    watched.delete(file);
    if (this.#files.size) return;
    clearInterval(this.#timer);
    clearInterval(this.#pulse);
    this.#timer = this.#pulse = undefined;
    this.#silentSeconds = 0;
  }

  /** Something has come from `origin`, which is progress too for the loads in its queue. */
  heard(origin: string | undefined): void {
    this.#silentSeconds = 0;
    if (watched.size <= CONNECTIONS) return;
    for (const queued of requestsTo(origin).slice(CONNECTIONS)) {
      const watchdog = watched.get(queued)!;
      const [oldest] = watchdog.#files;
      if (queued === oldest) watchdog.#silentSeconds = 0;
    }
  }

  #tick(): void {
    const seconds = (this.#silentSeconds += TICK_MILLISECONDS / 1000);
    if (!this.stalled) return;
    const files = [...this.#files];
    for (const file of files) {
      if (seconds >= DEAD_SECONDS) file.giveUp(silence(DEAD_SECONDS));
      // Silent requests that hold every connection would shut out all others, even for code.
      else if (requestsTo(file.origin).length >= CONNECTIONS) file.makeWay();
    }
    for (const resolve of this.#waiters.splice(0)) resolve();
    if (seconds === STALL_SECONDS && files.some((file) => file.essential)) this.onBlocked?.();
  }
}
