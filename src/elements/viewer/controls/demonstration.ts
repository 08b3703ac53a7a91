import type { ChangeSource } from '../events.js';
import type { Viewer } from '../viewer.js';
import type { Moves } from './moves.js';
import type { Contact, PointerInput } from './pointer-input.js';
import { valueAt, type Path } from './timeline.js';

/** Where a finger goes, as shares of the element's width and height. */
export interface Finger {
  x: Path;
  y: Path;
}

const FINGER_SLOTS = ['finger0', 'finger1'];

/** Plays one or two fingers on the element, to show what can be done. */
export class Demonstration {
  /** Ends the gesture. Undefined while none is playing. */
  stop?: (source: ChangeSource) => void;

  readonly #viewer: Viewer;
  readonly #moves: Moves;
  readonly #pointers: PointerInput;
  #step?: (seconds: number) => void;

  constructor(viewer: Viewer, moves: Moves, pointers: PointerInput) {
    this.#viewer = viewer;
    this.#moves = moves;
    this.#pointers = pointers;
  }

  /** Returns true while a gesture is playing. */
  advance(seconds: number): boolean {
    if (!this.#step) return false;
    this.#step(seconds);
    return true;
  }

  /** Does nothing while another is playing. */
  play(milliseconds: number, fingers: Finger[]): void {
    if (this.stop) return;
    const { stage } = this.#viewer;
    const layers = FINGER_SLOTS.map((name) => stage.tree.find(`.${name}`));
    let elapsed = 0;
    const each = (act: (contact: Contact) => void): void => {
      this.#moves.source = 'automatic';
      const { left, top, width, height } = stage.tree.view.getBoundingClientRect();
      fingers.forEach((finger, index) => {
        const fraction = milliseconds > 0 ? elapsed / milliseconds : Math.sign(elapsed);
        const x = valueAt(finger.x, fraction);
        const y = valueAt(finger.y, fraction);
        layers[index].style.transform = `translate(${x * 100}%, ${y * 100}%)`;
        layers[index].classList.add('shown');
        act({ pointerId: -10 - index, clientX: left + x * width, clientY: top + y * height });
      });
    };
    each((contact) => this.#pointers.down(contact));
    this.#step = (seconds) => {
      elapsed += seconds * 1000;
      each((contact) => this.#pointers.move(contact));
      if (elapsed >= milliseconds) this.stop!('automatic');
    };
    this.stop = (source) => {
      this.stop = this.#step = undefined;
      layers.forEach((layer, index) => {
        layer.classList.remove('shown');
        this.#pointers.up({ pointerId: -10 - index, clientX: 0, clientY: 0 });
      });
      stage.emit('interact-stopped', { source });
    };
    stage.invalidate();
  }
}
