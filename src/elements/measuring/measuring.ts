import { vec3 } from 'gl-matrix';
import { css } from 'lit';
import type { Vec2 } from '../../base/vectors.js';
import { pendingChildChanges } from '../children/pending-changes.js';
import { pixelAtClientPoint, project } from '../content/view-rays.js';
import { displacementOf } from '../parts/explosion.js';
import { addStyles, create } from '../viewer/dom.js';
import type { Changed } from '../viewer/update-order.js';
import type { ViewerStage } from '../viewer/viewer-stage.js';
import type { Viewer } from '../viewer/viewer.js';
import { readingText } from './numbers.js';
import { pinAt, pinsOfMeasures, placeOfPin, type Pin } from './pins.js';
import { Rule } from './rule.js';
import { Snapper, type Snap } from './snapper.js';

/** In CSS pixels: how far a point snaps, and how far a press may move and still be a click. */
const MOUSE = { reach: 10, slop: 4 };
const FINGER = { reach: 20, slop: 10 };

/** In metres. */
const LEAST_LENGTH = 1e-9;

const ENDS = { distance: ['from', 'to'], angle: ['from', 'via', 'to'] };

const STYLES = css`
  .container.measuring:not(.dragging) .view {
    cursor: crosshair;
  }
  .snap {
    position: absolute;
    top: -7px;
    left: -7px;
    box-sizing: border-box;
    width: 14px;
    height: 14px;
    border: 2px solid;
    border-radius: 50%;
    color: #005fcc;
    box-shadow: 0 0 0 1.5px #fff;
  }
  .snap[part~='corner'] {
    border-radius: 0;
  }
  .snap:is([part~='edge'], [part~='rim']) {
    border-radius: 0;
    rotate: 45deg;
  }
  .snap:is([part~='center'], [part~='rim']) {
    background: radial-gradient(currentColor 2px, #0000 3px);
  }
  .snap[part~='surface'] {
    scale: 0.6;
  }
`;

/** The `measure` mode. A click or a tap places a point, and Enter does so in the middle of the view. */
export class Measuring {
  readonly #stage: ViewerStage;
  readonly #snapper: Snapper;
  readonly #draft: Rule;
  readonly #mark = create('div', { class: 'snap', hidden: '' });
  #pins: Pin[] = [];
  /** Where the pointer is, in the element's pixels. */
  #aim?: { at: Vec2; reach: number };
  #press?: PointerEvent;
  #listening?: AbortController;

  constructor({ stage }: Viewer) {
    this.#stage = stage;
    this.#snapper = new Snapper(stage);
    this.#draft = Rule.inOverlay(stage, 'dimension');
    addStyles(stage.host, STYLES);
    stage.overlay.append(this.#mark);
    stage.on('model', () => (this.#pins = []));
    stage.on('frame', () => {
      if (!stage.values.measure) return;
      this.#snapper.prepare();
      this.#show();
    });
    this.update(() => true);
  }

  update(changed: Changed): void {
    if (!changed('measure')) return;
    const { tree, values } = this.#stage;
    this.#listening?.abort();
    this.#pins = [];
    this.#aim = undefined;
    this.#show();
    tree.container.classList.toggle('measuring', !!values.measure);
    if (values.measure) this.#listen((this.#listening = new AbortController()).signal);
  }

  #listen(signal: AbortSignal): void {
    const { view } = this.#stage.tree;
    const on = <Type extends keyof HTMLElementEventMap>(
      type: Type,
      listener: (event: HTMLElementEventMap[Type]) => void,
    ): void => view.addEventListener(type, listener, { signal, capture: true });
    on('pointerdown', (event) => {
      this.#press = event.isPrimary && event.button === 0 ? event : undefined;
      this.#follow(event);
    });
    on('pointermove', (event) => this.#follow(event));
    on('pointerup', (event) => {
      this.#follow(event, true);
      if (this.#press) this.#place();
      this.#press = undefined;
    });
    for (const type of ['pointerleave', 'pointercancel', 'blur'] as const)
      on(type, () => this.#aimAt(undefined));
    on('keydown', (event) => this.#onKey(event));
  }

  /** A drag moves the camera, and aims at nothing. */
  #follow(event: PointerEvent, ends = false): void {
    const { reach, slop } = event.pointerType === 'touch' ? FINGER : MOUSE;
    const { clientX, clientY } = event;
    const press = this.#press;
    if (press && Math.hypot(clientX - press.clientX, clientY - press.clientY) > slop)
      this.#press = undefined;
    const drags = (event.buttons || ends) && !this.#press;
    this.#aimAt(
      drags ? undefined : { at: pixelAtClientPoint(this.#stage, clientX, clientY), reach },
    );
  }

  #onKey(event: KeyboardEvent): void {
    if (event.ctrlKey || event.metaKey || event.altKey || event.key === 'Shift') return;
    const { width, height } = this.#stage;
    if (event.key === 'Escape') {
      if (this.#pins.splice(0).length > 0) event.preventDefault();
      return this.#show();
    }
    this.#aimAt({ at: [width / 2, height / 2], reach: FINGER.reach });
    if (event.key !== 'Enter') return;
    event.preventDefault();
    this.#place();
  }

  #aimAt(aim?: { at: Vec2; reach: number }): void {
    this.#aim = aim;
    this.#show();
  }

  #snap(): Snap | undefined {
    const last = this.#pins.at(-1);
    return (
      this.#aim && this.#snapper.snapAt(...this.#aim.at, this.#aim.reach, last && placeOfPin(last))
    );
  }

  #show(): void {
    const stage = this.#stage;
    const snap = this.#snap();
    const points = [...this.#pins.map(placeOfPin), ...(snap ? [snap.point] : [])];
    this.#draft.show(points, points.length > 1 ? readingText(stage, points) : '');
    // Without a pointer over the model, as between two taps, the mark stays on the last point.
    const marked = points.at(-1);
    const [x, y, depth] = marked ? project(stage, marked, [0, 0, 0]) : [];
    this.#mark.hidden = !(depth! > 0);
    this.#mark.setAttribute('part', `snap ${snap?.kind ?? 'placed'}`);
    if (marked) this.#mark.style.translate = `${x}px ${y}px`;
  }

  #place(): void {
    const stage = this.#stage;
    const snap = this.#snap();
    const last = this.#pins.at(-1);
    // The second click of a double click is no new point.
    if (!snap || (last && vec3.distance(placeOfPin(last), snap.point) < LEAST_LENGTH)) return;
    this.#pins.push(pinAt(snap.node, snap.point));
    const names = ENDS[stage.values.measure!];
    if (this.#pins.length === names.length) stage.track(this.#finish(names, this.#pins.splice(0)));
    this.#show();
  }

  /** Its attributes have the points of the assembled model, so that a page can store them. */
  async #finish(names: string[], pins: Pin[]): Promise<void> {
    const stage = this.#stage;
    const texts = pins.map((pin) =>
      [...vec3.subtract([0, 0, 0], placeOfPin(pin), displacementOf(pin.node))].join(' '),
    );
    const element = create(
      'taos-measure',
      Object.fromEntries(names.map((name, i) => [name, texts[i]])),
    );
    pinsOfMeasures.set(element, new Map(texts.map((text, i) => [text, pins[i]])));
    stage.host.append(element);
    await pendingChildChanges(stage);
    stage.emit('measure', { element });
  }
}
