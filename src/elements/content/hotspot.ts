import { vec3 } from 'gl-matrix';
import type { Vec3 } from '../../base/vectors.js';
import { isCutAway } from '../../scene/section.js';
import type { Stage } from '../stage.js';
import { LENGTH } from '../values/quantities.js';
import { parseVector } from '../values/types.js';
import {
  followAnchor,
  locateAnchor,
  parseSurfaceId,
  type SurfaceAnchor,
} from './surface-anchor.js';
import { project } from './view-rays.js';

export const HOTSPOT_FIELDS = ['position', 'normal', 'surface'] as const;

export type HotspotField = (typeof HOTSPOT_FIELDS)[number];

const DEFAULTS: Record<'position' | 'normal', Vec3> = { position: [0, 0, 0], normal: [0, 1, 0] };

const toCamera: Vec3 = [0, 0, 0];

/** One place in the scene, and the slot that shows the elements of its name there. */
export class Hotspot {
  readonly wrapper = document.createElement('div');
  readonly position: Vec3 = [0, 0, 0];
  readonly normal: Vec3 = [0, 1, 0];
  /** Pixels from the top left, and depth in metres. */
  readonly seenAt: Vec3 = [0, 0, 0];
  /** The data attributes as they were last read, so that only a change overrules `updateHotspot`. */
  readonly attributes: { [Field in HotspotField]?: string } = {};
  elements: HTMLElement[] = [];
  occluded = false;

  readonly #stage: Stage;
  readonly #given = { ...DEFAULTS };
  #findAnchor?: () => SurfaceAnchor | undefined;
  #anchor?: SurfaceAnchor;
  readonly #placedAt = [NaN, NaN];
  /** The visibility that was last announced to each element. */
  readonly #announced = new WeakMap<HTMLElement, boolean>();

  constructor(
    stage: Stage,
    readonly name: string,
  ) {
    this.#stage = stage;
    this.wrapper.className = 'hotspot';
    this.wrapper.appendChild(document.createElement('slot')).name = name;
  }

  /** Undefined restores the default. */
  set(field: HotspotField, text: string | undefined): void {
    if (field === 'surface') {
      const parsed = text ? parseSurfaceId(text) : undefined;
      if (text && !parsed) this.#warn(field, text, 'Expected an id from surfaceFromPoint().');
      this.#findAnchor =
        parsed && followAnchor(this.#stage, parsed, (advice) => this.#warn(field, text!, advice));
      this.#anchor = undefined;
    } else {
      const vector = text === undefined ? undefined : parseVector(text, LENGTH);
      if (text !== undefined && !vector) this.#warn(field, text, 'Expected 3 numbers.');
      this.#given[field] = vector ?? DEFAULTS[field];
    }
  }

  /** Brings `position`, `normal` and `seenAt` up to date. */
  locate(): void {
    this.#anchor = this.#findAnchor?.();
    if (this.#anchor) {
      locateAnchor(this.#anchor, this.position, this.normal);
    } else {
      vec3.copy(this.position, this.#given.position);
      this.#stage.carry?.(this.position, this.#given.position);
      vec3.copy(this.normal, this.#given.normal);
    }
    project(this.#stage, this.position, this.seenAt);
  }

  /** Whether it faces the camera, and is on nothing that is hidden or cut away. */
  get isExposed(): boolean {
    const { camera, settings } = this.#stage;
    const { section } = settings;
    const { worldMatrix } = camera;
    for (let axis = 0; axis < 3; axis++) {
      toCamera[axis] =
        camera.lens.type === 'perspective'
          ? worldMatrix[12 + axis] - this.position[axis]
          : worldMatrix[8 + axis];
    }
    const isCut = isCutAway(section, this.position, this.seenAt[2] * 1e-4);
    return (
      !isCut && this.#anchor?.node.worldVisible !== false && vec3.dot(toCamera, this.normal) >= 0
    );
  }

  get isVisible(): boolean {
    return this.isExposed && !this.occluded;
  }

  /** Moves the slot to `seenAt`. Those with a higher `layer` lie in front. */
  place(layer: number): void {
    const [x, y, depth] = this.seenAt;
    const { style } = this.wrapper;
    const isInFront = depth > 0 || this.#stage.camera.lens.type === 'orthographic';
    if (this.wrapper.hidden === isInFront) this.wrapper.hidden = !isInFront;
    if (+style.zIndex !== layer) style.zIndex = String(layer);
    if (!isInFront || (x === this.#placedAt[0] && y === this.#placedAt[1])) return;
    this.#placedAt[0] = x;
    this.#placedAt[1] = y;
    style.transform = `translate(-50%, -50%) translate(${x}px, ${y}px)`;
  }

  /** Dims the slot while it is hidden, and tells its elements of each change. */
  announce(): void {
    const visible = this.isVisible;
    this.wrapper.classList.toggle('hide', !visible);
    for (const element of this.elements) {
      const { visibilityAttribute } = element.dataset;
      if (visibilityAttribute && /^[\w.:-]+$/.test(visibilityAttribute)) {
        element.toggleAttribute(`data-${visibilityAttribute}`, visible);
      }
      if (this.#announced.get(element) === visible) continue;
      this.#announced.set(element, visible);
      element.dispatchEvent(new CustomEvent('hotspot-visibility', { detail: { visible } }));
    }
  }

  #warn(field: HotspotField, text: string, advice: string): void {
    this.#stage.warn({
      code: 'invalid-attribute',
      message: `The hotspot "${this.name}" ignores data-${field}="${text}". ${advice}`,
    });
  }
}
