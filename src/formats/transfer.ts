import { messageOf, TaosError } from '../base/errors.js';
import { RETRY_MILLISECONDS } from '../base/retry.js';
import { delay, follow } from '../base/signals.js';
import type { LoadOptions } from './load-options.js';
import { isRepeatable, originOf, requestInitFor } from './request.js';
import { hasRoom, isStalled, TICK_MILLISECONDS, type Watchdog, type Watched } from './watchdog.js';

/** A server that asks for a longer wait is not tried again. */
const MAX_RETRY_AFTER_MILLISECONDS = 3000;
const MADE_WAY = Symbol();

/** Gets the next piece of a body, or undefined at its end. */
export type ReadPiece = (body: ReadableStream<Uint8Array>) => Promise<Uint8Array | undefined>;

/** Gives a function for the next piece of a body. Once that has been given a `read`, it always must. */
export function piecesOf(
  body: ReadableStream<Uint8Array>,
): (read?: ReadPiece) => Promise<Uint8Array | undefined> {
  const reader = body.getReader();
  return async (read) => {
    if (!read) return (await reader.read()).value;
    reader.releaseLock();
    return read(body);
  };
}

/** The file that a transfer fills. */
interface Receiver {
  readonly name: string;
  readonly essential: boolean;
  readonly dispensable: boolean;
  /** What it keeps of all that it has been given, and so is not given again. */
  rewind(): Promise<Uint8Array>;
}

/** Whether the server has said that it may have the file, but cannot send it now. */
export function isRefusedForNow(error: unknown): boolean {
  const status = ((error as Error | undefined)?.cause as Response | undefined)?.status ?? 0;
  return status >= 500 || status === 429 || status === 408;
}

/** The bytes at one URL, over as many requests as it takes. No other code fetches a page's files. */
export class Transfer implements Watched {
  readonly origin: string | undefined;
  readonly essential: boolean;
  readonly #init: RequestInit;
  /** These end the whole transfer, and its present request. */
  readonly #stopper: AbortController;
  #request?: AbortController;
  #nextPiece?: ReturnType<typeof piecesOf> | null;
  readonly #waits: number[];
  #received = 0;
  /** What the present response has yet to repeat of the ones that were cut off. */
  #repeat: Uint8Array = new Uint8Array();

  constructor(
    readonly url: string,
    private readonly receiver: Receiver,
    options: LoadOptions,
    private readonly watchdog: Watchdog,
  ) {
    options.signal?.throwIfAborted();
    this.origin = originOf(url);
    this.essential = receiver.essential;
    this.#init = requestInitFor(this.origin, options);
    this.#waits = this.origin && isRepeatable(this.#init) ? [...RETRY_MILLISECONDS] : [];
    // The browser's cache would have it wait behind the stalled request.
    if (isStalled(url)) this.#init = { cache: 'reload', ...this.#init };
    this.#stopper = follow(options.signal);
    this.#stopper.signal.onabort = () => watchdog.delete(this);
    watchdog.add(this);
  }

  get connected(): boolean {
    return this.#request?.signal.aborted === false;
  }

  /** Resolves when the server has begun to send the file. */
  async open(): Promise<Response> {
    for (;;) {
      try {
        return await this.#ask();
      } catch (error) {
        await this.#recover(error);
      }
    }
  }

  /** The next piece, or undefined at the end. */
  async next(read?: ReadPiece): Promise<Uint8Array | undefined> {
    for (;;) {
      let piece: Uint8Array | undefined;
      try {
        piece = await this.#nextPiece?.(read);
      } catch (cause) {
        const reason = `the download was cut off after ${this.#received} bytes`;
        await this.#recover(this.#failure(reason, cause));
        // From the start: a range means nothing in a compressed response, or a changed file.
        this.#repeat = await this.receiver.rewind();
        await this.open();
        continue;
      }
      this.watchdog.heard(this.origin);
      if (this.#repeat.length) piece = this.#skipRepeated(piece);
      this.#received += piece?.length ?? 0;
      if (piece?.length !== 0) return piece;
    }
  }

  makeWay(): void {
    if (this.receiver.dispensable && isRepeatable(this.#init)) this.#request?.abort(MADE_WAY);
  }

  giveUp(reason: string): void {
    // With `integrity`, the browser hands over nothing until it has checked the whole file.
    if (!this.#init.integrity) this.#stopper.abort(this.#failure(reason));
  }

  close(): void {
    this.#stopper.abort();
  }

  async #ask(): Promise<Response> {
    const { url } = this;
    const { signal } = (this.#request = follow(this.#stopper.signal));
    const response = await fetch(url, { ...this.#init, signal }).catch((error: unknown) => {
      const advice =
        this.origin && this.origin !== globalThis.origin
          ? '. If the server is up, it must allow this page (CORS) with Access-Control-Allow-Origin'
          : '';
      throw this.#failure(`the request for ${url} failed (${messageOf(error)})${advice}`, error);
    });
    this.watchdog.heard(this.origin);
    if (!response.ok) {
      throw this.#failure(`the server answered ${response.status} for ${url}`, response);
    }
    this.#nextPiece = response.body && piecesOf(response.body);
    return response;
  }

  /** Resolves when it is time for another try, or rejects if there is to be none. */
  async #recover(error: unknown): Promise<void> {
    const { signal } = this.#stopper;
    const request = this.#request!;
    request.abort();
    signal.throwIfAborted();
    if (request.signal.reason === MADE_WAY) {
      do await delay(TICK_MILLISECONDS, signal);
      while (!hasRoom(this.origin));
      return;
    }
    const { cause } = error as Error;
    const answered = cause instanceof Response;
    const asked = (answered && Number(cause.headers.get('retry-after')) * 1000) || 0;
    const wait = this.#waits.shift();
    // A wrong hash looks like a lost connection, and would cost the whole file at each try.
    const passing = answered ? isRefusedForNow(error) : !this.#init.integrity;
    if (!wait || !passing || asked > MAX_RETRY_AFTER_MILLISECONDS) {
      this.close();
      throw error;
    }
    await delay(Math.max(wait, asked), signal);
  }

  #skipRepeated(piece: Uint8Array | undefined): Uint8Array {
    const known = this.#repeat.subarray(0, piece?.length);
    if (!piece || known.some((byte, at) => byte !== piece[at])) {
      this.close();
      throw this.#failure('the download was cut off, and the file has changed since');
    }
    this.#repeat = this.#repeat.subarray(known.length);
    return piece.subarray(known.length);
  }

  #failure(reason: string, cause?: unknown): TaosError {
    return new TaosError('network', `${this.receiver.name}: ${reason}.`, { cause });
  }
}
