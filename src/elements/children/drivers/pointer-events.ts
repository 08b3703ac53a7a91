import type { SceneNode } from '../../../scene/node.js';
import { hitAtClientPoint } from '../../content/view-rays.js';
import type { Stage } from '../../stage.js';

/** A press that travels further than this, in CSS pixels, is a drag. */
const CLICK_SLOP = { mouse: 4, other: 10 };
/** Under a resting pointer, a moving scene is picked again at most this often. */
const REPICK_MILLISECONDS = 100;

const elementsByNode = new WeakMap<SceneNode, HTMLElement[]>();
const routers = new WeakMap<Stage, PointerRouter>();
const ownEvents = new WeakSet<Event>();

/** Has `element` receive the pointer's events on `node` and below. Returns a way to undo that. */
export function addPointerTarget(stage: Stage, node: SceneNode, element: HTMLElement): () => void {
  if (!routers.has(stage)) routers.set(stage, new PointerRouter(stage));
  const others = (): HTMLElement[] =>
    elementsByNode.get(node)?.filter((other) => other !== element) ?? [];
  elementsByNode.set(node, [...others(), element]);
  return () => elementsByNode.set(node, others());
}

/** Sends an event with the pointer, buttons and keys of `source`. Returns false if cancelled. */
function send(target: Element, type: string, source: MouseEvent, init: PointerEventInit): boolean {
  // An event serves as its own init dictionary, but its getters need it as their receiver.
  const merged = new Proxy(init, {
    get: (_, key) => Reflect.get(key in init ? init : source, key),
  });
  const event = new PointerEvent(type, merged);
  ownEvents.add(event);
  return target.dispatchEvent(event);
}

const BUBBLING = { bubbles: true, cancelable: true, composed: true };
const LOCAL = { bubbles: false, cancelable: false, composed: false };

/** Turns the pointer's events on the canvas into events on the child elements drawn there. */
class PointerRouter {
  readonly #stage: Stage;
  #press?: PointerEvent;
  #dragged = false;
  /** The pointer's last event, while it is over the canvas. */
  #pointer?: PointerEvent;
  /** The elements under the pointer, innermost first. */
  #hovered: HTMLElement[] = [];
  #repickIsDue = false;

  constructor(stage: Stage) {
    this.#stage = stage;
    const listen = (type: string, listener: (event: PointerEvent) => void): void =>
      stage.host.addEventListener(type, (event) => listener(event as PointerEvent), true);
    listen('pointerdown', (event) => this.#onDown(event));
    listen('pointermove', (event) => this.#onMove(event));
    listen('pointerup', (event) => this.#onUp(event));
    listen('click', this.#onClick);
    for (const type of ['pointerleave', 'pointercancel']) {
      stage.host.addEventListener(type, (event) => this.#onLeave(event as PointerEvent));
    }
    stage.on('frame', () => this.#repickSoon());
  }

  #onDown(event: PointerEvent): void {
    // A second finger makes it a gesture.
    this.#dragged = !event.isPrimary && event.pointerType === 'touch';
    this.#press = event;
    this.#follow(event);
  }

  #onMove(event: PointerEvent): void {
    const press = this.#press;
    if (press?.pointerId === event.pointerId) {
      const distance = Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY);
      this.#dragged ||= distance > CLICK_SLOP[event.pointerType === 'mouse' ? 'mouse' : 'other'];
    }
    if (!event.buttons) this.#press = undefined;
    // As under pointer capture, nothing is entered or left during a drag.
    if (!this.#press) this.#follow(event);
  }

  #onUp(event: PointerEvent): void {
    this.#onMove(event);
    // Caught on the window, the click is replaced before the page's capturing listeners see it.
    const view = this.#stage.host.ownerDocument.defaultView;
    view?.addEventListener('click', this.#onClick, { capture: true, once: true });
  }

  #onLeave(event: PointerEvent): void {
    this.#pointer = undefined;
    this.#hover([], event);
  }

  /** The canvas's click gives way to one on the element, which reaches the host by bubbling. */
  readonly #onClick = (event: MouseEvent): void => {
    if (ownEvents.has(event) || !this.#isOnCanvas(event)) return;
    if (this.#dragged && event.isTrusted) return;
    // A click from `element.click()` has no position to pick at.
    if (!event.detail && !event.clientX && !event.clientY) return;
    const [target] = this.#elementsAt(event);
    if (!target) return;
    event.stopImmediatePropagation();
    if (!send(target, 'click', event, BUBBLING)) event.preventDefault();
  };

  /** False for hotspots, the poster and buttons. */
  #isOnCanvas(event: Event): boolean {
    const { host } = this.#stage;
    const path = event.composedPath();
    const inside = path.slice(0, path.indexOf(host));
    return (
      path.includes(host) &&
      !inside.some((node) => node instanceof HTMLSlotElement || node instanceof HTMLButtonElement)
    );
  }

  #follow(event: PointerEvent): void {
    this.#pointer = this.#isOnCanvas(event) ? event : undefined;
    this.#hover(this.#pointer ? this.#elementsAt(event) : [], event);
  }

  #repickSoon(): void {
    if (!this.#pointer || this.#press || this.#repickIsDue) return;
    this.#repickIsDue = true;
    setTimeout(() => {
      this.#repickIsDue = false;
      if (this.#pointer) this.#hover(this.#elementsAt(this.#pointer), this.#pointer);
    }, REPICK_MILLISECONDS);
  }

  #elementsAt({ clientX, clientY }: MouseEvent): HTMLElement[] {
    const elements: HTMLElement[] = [];
    const hit = hitAtClientPoint(this.#stage, clientX, clientY);
    for (let node = hit?.node ?? null; node; node = node.parent) {
      elements.push(...(elementsByNode.get(node) ?? []));
    }
    return elements;
  }

  /** The DOM's own order. Frameworks work entering and leaving out from `pointerout`. */
  #hover(next: HTMLElement[], source: PointerEvent): void {
    const previous = this.#hovered;
    if (previous[0] === next[0] && previous.length === next.length) return;
    this.#hovered = next;
    const { host } = this.#stage;
    const [from = host] = previous;
    const [to = host] = next;
    send(from, 'pointerout', source, { ...BUBBLING, relatedTarget: to });
    for (const element of previous.filter((element) => !next.includes(element))) {
      send(element, 'pointerleave', source, { ...LOCAL, relatedTarget: to });
    }
    if (this.#pointer) send(to, 'pointerover', source, { ...BUBBLING, relatedTarget: from });
    for (const element of next.filter((element) => !previous.includes(element)).reverse()) {
      send(element, 'pointerenter', source, { ...LOCAL, relatedTarget: from });
    }
  }
}
