import type { Vec2 } from '../../../base/vectors.js';
import type { ViewerStage } from '../viewer-stage.js';
import type { Moves } from './moves.js';

const TAP_MILLISECONDS = 300;
const TAP_PIXELS = 2;
/** Fingers that are reported closer than this would make a pinch leap. */
const LEAST_SPREAD_PIXELS = 10;

type Gesture = 'orbit' | 'pan' | 'pinch' | 'page';

/** The parts of a PointerEvent that matter here, so that `interact()` can play fingers too. */
export type Contact = Pick<PointerEvent, 'pointerId' | 'clientX' | 'clientY'> &
  Partial<Pick<PointerEvent, 'pointerType' | 'button' | 'shiftKey' | 'ctrlKey' | 'metaKey'>>;

/** Reads drags, pinches and taps from a mouse, a pen or fingers. */
export class PointerInput {
  readonly #stage: ViewerStage;
  readonly #moves: Moves;
  readonly #contacts = new Map<number, { x: number; y: number }>();
  #gesture: Gesture = 'page';
  /** Whether the gesture has moved the camera, after which the page may not have it. */
  #claimed = false;
  #panned = false;
  /** Where and when the gesture began, while it could still be a tap. */
  #tap?: { x: number; y: number; time: number };

  constructor(stage: ViewerStage, moves: Moves) {
    this.#stage = stage;
    this.#moves = moves;
  }

  listen(signal: AbortSignal): void {
    const { view } = this.#stage.tree;
    const on = <Type extends keyof HTMLElementEventMap>(
      type: Type,
      listener: (event: HTMLElementEventMap[Type]) => void,
    ): void => view.addEventListener(type, listener, { signal, passive: false });
    on('pointerdown', (event) => {
      // A person takes over from the fingers of `interact()`, and from any whose release was missed.
      if (event.isPrimary) this.cancel();
      this.#moves.source = 'user-interaction';
      this.down(event, event.timeStamp);
      try {
        view.setPointerCapture(event.pointerId);
      } catch {
        // An event that a script made has no pointer to capture.
      }
    });
    on('pointermove', (event) => {
      if (event.pointerType === 'mouse' && !event.buttons) this.up(event);
      else this.move(event);
    });
    on('pointerup', (event) => this.up(event, event.timeStamp));
    on('dblclick', ({ clientX, clientY }) => this.#moves.frame([clientX, clientY]));
    on('pointercancel', (event) => this.up(event));
    on('lostpointercapture', (event) => this.up(event));
    // Safari would start to scroll in mid-gesture, whatever `touch-action` says.
    on('touchmove', (event) => this.#claimed && event.cancelable && event.preventDefault());
    on('contextmenu', (event) =>
      this.#stage.values.disablePan ? this.cancel() : event.preventDefault(),
    );
    signal.addEventListener('abort', () => this.cancel());
  }

  down(contact: Contact, time = -Infinity): void {
    const { disablePan, disableZoom } = this.#stage.values;
    const { pointerId, clientX: x, clientY: y, button, shiftKey, ctrlKey, metaKey } = contact;
    if (this.#contacts.size >= 2) return;
    this.#contacts.set(pointerId, { x, y });
    if (this.#contacts.size === 1) {
      const pans = !disablePan && (button === 2 || shiftKey || ctrlKey || metaKey);
      this.#gesture = pans ? 'pan' : 'orbit';
      this.#tap = { x, y, time };
    } else {
      this.#tap = undefined;
      if (this.#gesture !== 'page') this.#gesture = disableZoom ? 'page' : 'pinch';
      this.#claimed = this.#gesture === 'pinch';
    }
    this.#moves.touch();
    this.#showState();
  }

  move({ pointerId, clientX, clientY, pointerType }: Contact): void {
    const contact = this.#contacts.get(pointerId);
    if (!contact || this.#gesture === 'page') return;
    const { values } = this.#stage;
    const scale = this.#pixelsPerClientPixel();
    const x = (clientX - contact.x) * scale;
    const y = (clientY - contact.y) * scale;
    if (!x && !y) return;
    const [spread, middle] = this.#span();
    Object.assign(contact, { x: clientX, y: clientY });
    const tap = this.#tap;
    if (tap && Math.max(Math.abs(clientX - tap.x), Math.abs(clientY - tap.y)) > TAP_PIXELS) {
      this.#tap = undefined;
    }

    const scrolls = values.touchAction === (Math.abs(y) > Math.abs(x) ? 'pan-y' : 'pan-x');
    if (!this.#claimed && pointerType === 'touch' && scrolls) this.#gesture = 'page';
    else if (this.#gesture === 'orbit') this.#moves.drag(x, y);
    else {
      const [nextSpread, nextMiddle] = this.#span();
      if (this.#contacts.size > 1) this.#moves.magnify(nextSpread / spread, middle, nextMiddle);
      else if (!values.disablePan) this.#moves.pan(x, y);
      this.#panned = !values.disablePan;
    }
    this.#claimed = this.#gesture !== 'page';
    this.#showState();
  }

  /** Without a `time`, the contact was cancelled or played, and has no after-effects. */
  up({ pointerId, clientX, clientY }: Contact, time?: number): void {
    if (!this.#contacts.delete(pointerId)) return;
    const tapped = this.#tap && time! - this.#tap.time <= TAP_MILLISECONDS;
    if (tapped) this.#moves.tap([clientX, clientY]);
    else if (time !== undefined && this.#panned) this.#moves.anchor();
    this.#panned = false;
    if (this.#gesture === 'pinch') this.#gesture = 'orbit';
    if (!this.#contacts.size) this.cancel();
    this.#showState();
  }

  cancel(): void {
    this.#contacts.clear();
    this.#claimed = this.#panned = false;
    this.#gesture = 'page';
    this.#showState();
  }

  /** How far apart the fingers are, and the point between them. */
  #span(): [number, Vec2] {
    const [first, second = first] = this.#contacts.values();
    const spread = Math.max(
      Math.hypot(first.x - second.x, first.y - second.y),
      LEAST_SPREAD_PIXELS,
    );
    return [spread, [(first.x + second.x) / 2, (first.y + second.y) / 2]];
  }

  /** Undoes CSS zoom and scaling, so that a drag across the element always turns it as far. */
  #pixelsPerClientPixel(): number {
    const { tree, width, height } = this.#stage;
    const shown = tree.view.getBoundingClientRect();
    return Math.hypot(width, height) / Math.hypot(shown.width, shown.height) || 1;
  }

  #showState(): void {
    const { classList } = this.#stage.tree.container;
    const byHand = this.#moves.source === 'user-interaction';
    const pans =
      this.#gesture === 'pan' || (this.#gesture === 'pinch' && !this.#stage.values.disablePan);
    this.#moves.hold(byHand && this.#contacts.size > 0);
    classList.toggle('dragging', this.#claimed && byHand);
    classList.toggle('panning', pans && byHand);
  }
}
