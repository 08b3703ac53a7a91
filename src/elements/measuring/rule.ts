import { vec2, vec3 } from 'gl-matrix';
import { css } from 'lit';
import type { Vec2, Vec3 } from '../../base/vectors.js';
import { project } from '../content/view-rays.js';
import type { Stage } from '../stage.js';
import { addStyles, create } from '../viewer/dom.js';

/** In CSS pixels: half of an end's mark, the radius of an angle's arc, and a line too short to hold its label. */
const TICK = 5;
const ARC = 22;
const SHORT = 90;
/** How far a label's middle stands off from such a line. */
const STAND_OFF = 20;

const LABEL_STYLES = css`
  :host {
    position: absolute;
    top: 0;
    left: 0;
    padding: 2px 7px;
    border-radius: 4px;
    font: 13px/1.3 system-ui;
    white-space: nowrap;
    color: #fff;
    background: #222;
    box-shadow: 0 0 0 1px #fffa;
    pointer-events: none;
  }
  :host([hidden]) {
    display: none;
  }
  .name {
    position: absolute;
    clip-path: inset(50%);
  }
`;

const LINE_STYLES = css`
  .rule {
    z-index: -1;
    fill: none;
    color: #222;
    stroke: currentColor;
    stroke-width: 1.5px;
    stroke-linecap: round;
  }
  /* Two colours, so that it shows on any model. */
  .rule > :first-child {
    stroke: #fffa;
    stroke-width: 3.5px;
  }
`;

const styled = new WeakSet<HTMLElement>();

function styleOnce(element: HTMLElement, styles: typeof LINE_STYLES): void {
  if (!styled.has(element)) addStyles(element, styles);
  styled.add(element);
}

/** The line on screen, without what is behind the eye. */
function projected(stage: Stage, ends: Vec3[]): Vec2[] | undefined {
  const { lens } = stage.camera;
  const depths = ends.map((end) => project(stage, end, [0, 0, 0])[2]);
  const near = lens.type === 'perspective' ? lens.near : -Infinity;
  if (depths.every((depth) => depth < near)) return undefined;
  return ends.map((end, i) => {
    const share = depths[i] < near ? (near - depths[i]) / (depths[1 - i] - depths[i]) : 0;
    const point = vec3.lerp([0, 0, 0], end, ends[1 - i], share) as Vec3;
    return project(stage, point, point).slice(0, 2) as Vec2;
  });
}

function directionOf([from, to]: Vec2[]): Vec2 {
  return vec2.normalize([0, 0], vec2.subtract([0, 0], to, from)) as Vec2;
}

function moved(point: Vec2, direction: Vec2, length: number): Vec2 {
  return vec2.scaleAndAdd([0, 0], point, direction, length) as Vec2;
}

/** An SVG path, and the place of its label. */
type Figure = [path: string, label: Vec2];

function distanceFigure(line: Vec2[]): Figure {
  const [x, y] = directionOf(line);
  const up: Vec2 = x < 0 ? [-y, x] : [y, -x];
  const ticks = line.map((end) => `M${moved(end, up, TICK)}L${moved(end, up, -TICK)}`);
  const middle = vec2.lerp([0, 0], line[0], line[1], 0.5) as Vec2;
  const standOff = vec2.distance(line[0], line[1]) < SHORT ? STAND_OFF * (1 + Math.abs(y)) : 0;
  return [`M${line.join('L')}${ticks.join('')}`, moved(middle, up, standOff)];
}

/** Both legs start at the corner. */
function angleFigure(legs: Vec2[][]): Figure {
  const [[corner]] = legs;
  const [a, b] = legs.map(directionOf);
  const sweep = Number(a[0] * b[1] > a[1] * b[0]);
  const arc = `M${moved(corner, a, ARC)}A${ARC} ${ARC} 0 0 ${sweep} ${moved(corner, b, ARC)}`;
  const between = vec2.normalize([0, 0], vec2.add([0, 0], a, b)) as Vec2;
  return [
    `M${legs[0].join('L')}M${legs[1].join('L')}${arc}`,
    moved(corner, between, ARC + 1.5 * STAND_OFF),
  ];
}

/** A line over the picture, and a label of real text that follows it. */
export class Rule {
  /** What a screen reader says before the number. */
  readonly name = create('span', { class: 'name' });

  readonly #stage: Stage;
  readonly #label: HTMLElement;
  readonly #svg = document.createElementNS('http://www.w3.org/2000/svg', 'svg');
  readonly #number = create('span');
  #text = '';

  /** `label` has an open shadow root. */
  constructor(stage: Stage, label: HTMLElement) {
    this.#stage = stage;
    this.#label = label;
    label.shadowRoot!.querySelectorAll('span, slot').forEach((old) => old.remove());
    label.shadowRoot!.append(this.name, this.#number, create('slot'));
    styleOnce(label, LABEL_STYLES);
    styleOnce(stage.host, LINE_STYLES);
    const svg = this.#svg;
    for (const [attribute, value] of Object.entries({
      class: 'layer rule',
      part: 'measure-line',
      'aria-hidden': 'true',
    })) {
      svg.setAttribute(attribute, value);
    }
    svg.append(...[0, 1].map(() => document.createElementNS(svg.namespaceURI, 'path')));
    stage.overlay.append(svg);
    this.show([], '');
  }

  /** One whose label is in the stage's shadow tree. */
  static inOverlay(stage: Stage, part: string): Rule {
    const label = stage.overlay.appendChild(create('div', { part }));
    label.attachShadow({ mode: 'open' });
    return new Rule(stage, label);
  }

  /** Two points are a distance, and three an angle. With fewer, it hides. */
  show(points: Vec3[], text: string): void {
    const [path, place] = this.#figureOf(points) ?? [''];
    for (const line of this.#svg.children) line.setAttribute('d', path);
    const label = this.#label;
    label.style.visibility = place ? '' : 'hidden';
    if (!place) return;
    // The element's border does not cut off a label whose place is in the picture.
    const offsets = [this.#stage.width, this.#stage.height].map((size, axis) => {
      const centered = `${place[axis]}px - 50%`;
      const isNear = Math.abs(place[axis] - size / 2) < size / 2 + 2 * STAND_OFF;
      return isNear ? `clamp(0px, ${centered}, ${size}px - 100%)` : `calc(${centered})`;
    });
    label.style.transform = `translate(${offsets})`;
    const shown = label.textContent!.trim() || label.firstElementChild ? '' : text;
    // A browser may have translated what is there.
    if (shown !== this.#text) this.#number.textContent = this.#text = shown;
  }

  remove(): void {
    this.#svg.remove();
    this.#label.style.visibility = 'hidden';
  }

  #figureOf(points: Vec3[]): Figure | undefined {
    const [from, middle, to] = points;
    if (!middle) return undefined;
    const legs = (to ? [from, to] : [from]).map((end) => projected(this.#stage, [middle, end]));
    if (!legs.every((leg) => leg?.flat().every(Number.isFinite))) return undefined;
    return to ? angleFigure(legs as Vec2[][]) : distanceFigure(legs[0]!);
  }
}
