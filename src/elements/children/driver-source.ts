import { messageOf } from '../../base/errors.js';
import type { DriverClass } from './drivers/driver.js';

/** Fetches the class that does an element's work. */
export type DriverLoader = () => Promise<{ default: DriverClass }>;

/** How long new elements wait for their siblings' code, so that a scene appears in one piece. */
const PATIENCE_MILLISECONDS = 2000;

/** The driver class of one kind of child element, and how far its download has come. */
export class DriverSource {
  state: 'unasked' | 'fetching' | 'overdue' | 'failed' | 'here' = 'unasked';
  Class?: DriverClass;
  /** Why the last download failed. */
  reason = '';

  constructor(
    private readonly load: DriverLoader,
    private readonly onChange: () => void,
  ) {}

  /** Does nothing while the class is here or on its way. */
  readonly fetch = async (): Promise<void> => {
    if (this.state !== 'unasked' && this.state !== 'failed') return;
    this.#enter('fetching');
    const timer = setTimeout(() => this.#enter('overdue'), PATIENCE_MILLISECONDS);
    try {
      this.Class = (await this.load()).default;
    } catch (error) {
      this.reason = messageOf(error);
    }
    clearTimeout(timer);
    this.#enter(this.Class ? 'here' : 'failed');
  };

  #enter(state: DriverSource['state']): void {
    this.state = state;
    this.onChange();
  }
}
