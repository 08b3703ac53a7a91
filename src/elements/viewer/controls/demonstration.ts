import { slotLayer } from '../dom.js';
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

/** Plays one or two fingers on the element, to show what can be done. */
export class Demonstration {
  readonly #viewer: Viewer;
  readonly #moves: Moves;
  readonly #pointers: PointerInput;
  readonly #layers = [slotLayer('finger0'), slotLayer('finger1')];
  #stop?: (source: ChangeSource) => void;

  constructor(viewer: Viewer, moves: Moves, pointers: PointerInput) {
    this.#viewer = viewer;
    this.#moves = moves;
    this.#pointers = pointers;
    const { stage } = viewer;
    for (const layer of this.#layers) layer.setAttribute('aria-hidden', 'true');
    stage.tree.extras.append(...this.#layers);
    stage.on('interaction', () => this.#stop?.('user-interaction'));
    stage.watch(['cameraOrbit', 'cameraTarget', 'fieldOfView'], () => this.#stop?.('none'));
  }

  /** Does nothing while another is playing. */
  play(milliseconds: number, fingers: Finger[]): void {
    if (this.#stop) return;
    const { stage } = this.#viewer;
    let elapsed = 0;
    const each = (act: (contact: Contact) => void): void => {
      this.#moves.source = 'automatic';
      const { left, top, width, height } = stage.tree.view.getBoundingClientRect();
      fingers.forEach((finger, index) => {
        const fraction = milliseconds > 0 ? elapsed / milliseconds : Math.sign(elapsed);
        const x = valueAt(finger.x, fraction);
        const y = valueAt(finger.y, fraction);
        this.#layers[index].style.transform = `translate(${x * 100}%, ${y * 100}%)`;
        this.#layers[index].classList.add('shown');
        act({ pointerId: -10 - index, clientX: left + x * width, clientY: top + y * height });
      });
    };
    each((contact) => this.#pointers.down(contact));
    const removeTicker = stage.addTicker((seconds) => {
      elapsed += seconds * 1000;
      each((contact) => this.#pointers.move(contact));
      if (elapsed >= milliseconds) this.#stop!('automatic');
      return true;
    });
    this.#stop = (source) => {
      this.#stop = undefined;
      removeTicker();
      this.#layers.forEach((layer, index) => {
        layer.classList.remove('shown');
        this.#pointers.up({ pointerId: -10 - index, clientX: 0, clientY: 0 });
      });
      stage.emit('interact-stopped', { source });
    };
  }
}
