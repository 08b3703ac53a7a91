import { vec3 } from 'gl-matrix';
import type { Vec3 } from '../../../base/vectors.js';
import type { SceneNode } from '../../../scene/node.js';
import {
  followAnchor,
  locateAnchor,
  parseSurfaceId,
  type SurfaceId,
} from '../../content/surface-anchor.js';
import { angleAt, readingText } from '../../measuring/numbers.js';
import { pinsOfMeasures, placeOfPin } from '../../measuring/pins.js';
import { Rule } from '../../measuring/rule.js';
import type { Stage } from '../../stage.js';
import { LENGTH } from '../../values/quantities.js';
import { parseVector } from '../../values/types.js';
import { MEASURE_ATTRIBUTES } from '../attribute-tables.js';
import { readings } from '../elements.js';
import { Driver } from './driver.js';

const ENDS = ['from', 'via', 'to'] as const;

type End = (typeof ENDS)[number];

/** Where an end is in the scene, and the node that it is on. */
type Locate = () => [Vec3, SceneNode] | undefined;

function rootOf(node: SceneNode): SceneNode {
  return node.parent ? rootOf(node.parent) : node;
}

export default class MeasureDriver extends Driver<typeof MEASURE_ATTRIBUTES> {
  readonly #rule: Rule;
  readonly #ends: { [Name in End]?: Locate } = {};
  readonly #stopFollowing: () => void;
  readonly #observer = new MutationObserver(() => this.#layOut());

  constructor(element: HTMLElement, stage: Stage) {
    super(element, stage, MEASURE_ATTRIBUTES);
    this.#rule = new Rule(stage, element);
    this.#stopFollowing = stage.on('frame', () => this.#layOut());
    this.#observer.observe(element, { childList: true, characterData: true, subtree: true });
    readings.set(element, () => {
      const [from, via, to] = ENDS.map((name) => this.#ends[name]?.()?.[0]);
      return {
        distance: from && to ? vec3.distance(from, to) : null,
        angle: from && via && to ? angleAt([from, via, to]) : null,
      };
    });
  }

  update(changed: Set<string>): void {
    this.node.visible = !this.given.hidden;
    for (const name of ENDS) if (changed.has(name)) this.#ends[name] = this.#locatorOf(name);
  }

  override dispose(): void {
    super.dispose();
    this.#stopFollowing();
    this.#observer.disconnect();
    this.#rule.remove();
    readings.delete(this.element);
  }

  #layOut(): void {
    const ends = (this.#ends.via ? ENDS : (['from', 'to'] as const)).map((name) =>
      this.#ends[name]?.(),
    );
    const shows = this.node.worldVisible && ends.every((end) => end?.[1].worldVisible);
    const points = shows ? ends.map((end) => end![0]) : [];
    this.#rule.show(points, shows ? readingText(this.stage, points) : '');
  }

  #locatorOf(name: End): Locate | undefined {
    const text = this.given[name];
    if (!text) return undefined;
    const point = parseVector(text, LENGTH);
    const id = parseSurfaceId(text);
    if (point) return this.#pointLocator(point, text);
    if (id) return this.#surfaceLocator(name, id);
    this.warnOf(name, 'Expected 3 numbers, or an id from surfaceFromPoint().');
    return undefined;
  }

  #pointLocator(point: Vec3, text: string): Locate {
    const { node, stage } = this;
    const pin = pinsOfMeasures.get(this.element)?.get(text);
    return () => {
      if (pin && rootOf(pin.node) === stage.scene) return [placeOfPin(pin), pin.node];
      const place = placeOfPin({ node, local: point });
      // Inside another element, it moves with that.
      if (!this.parent) stage.carry?.(place, point);
      return [place, node];
    };
  }

  #surfaceLocator(name: End, id: SurfaceId): Locate {
    const findAnchor = followAnchor(this.stage, id, (advice) => this.warnOf(name, advice));
    return () => {
      const anchor = findAnchor();
      if (!anchor) return undefined;
      const place: Vec3 = [0, 0, 0];
      locateAnchor(anchor, place, [0, 0, 0]);
      return [place, anchor.node];
    };
  }
}
