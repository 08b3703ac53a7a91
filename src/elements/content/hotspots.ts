import { css } from 'lit';
import type { Stage } from '../stage.js';
import { addStyles } from '../viewer/dom.js';
import { HotspotOcclusion } from './hotspot-occlusion.js';
import { HOTSPOT_FIELDS, Hotspot } from './hotspot.js';
import { vector3D, type Vector3D } from './vector-objects.js';

/** The three fields take what the data attributes of the same names take. */
export interface HotspotConfig {
  /** The slot's name. */
  name: string;
  position?: string;
  normal?: string;
  surface?: string;
}

export interface HotspotData {
  position: Vector3D;
  normal: Vector3D;
  /** x and y in CSS pixels from the element's top left; z from -1 at the near plane to 1. */
  canvasPosition: Vector3D;
  /** False while it faces away or lies behind geometry. */
  facingCamera: boolean;
}

const STYLES = css`
  .hotspot {
    position: absolute;
    top: 0;
    left: 0;
    user-select: none;
  }
  .hotspot ::slotted(*) {
    opacity: var(--max-hotspot-opacity, 1);
    transition: opacity 0.3s;
    pointer-events: auto;
  }
  .hotspot.hide:not(:focus-within) ::slotted(*) {
    opacity: var(--min-hotspot-opacity, 0.25);
  }
  .dragging .hotspot ::slotted(*) {
    pointer-events: none;
  }
`;

const OBSERVED = ['slot', 'data-visibility-attribute', ...HOTSPOT_FIELDS.map((f) => `data-${f}`)];

const furthestFirst = (a: Hotspot, b: Hotspot): number => b.seenAt[2] - a.seenAt[2];

/** Keeps the host's children in `hotspot*` slots over their places in the scene. */
export class Hotspots {
  readonly #stage: Stage;
  readonly #byName = new Map<string, Hotspot>();
  readonly #byDepth: Hotspot[] = [];
  readonly #observer = new MutationObserver((records) => this.#follow(records));
  readonly #occlusion: HotspotOcclusion;
  /** The scene's and the camera's versions in the last frame, added up. */
  #version = 0;

  constructor(stage: Stage) {
    this.#stage = stage;
    addStyles(stage.host, STYLES);
    this.#observer.observe(stage.host, {
      childList: true,
      subtree: true,
      attributeFilter: OBSERVED,
    });
    this.#readElements();
    this.#occlusion = new HotspotOcclusion(stage, this.#byDepth, () => this.#announce());
    stage.on('frame', () => this.#layOut());
  }

  update(config: HotspotConfig): void {
    const hotspot = this.#find(config.name);
    if (!hotspot) return;
    // A new position would not show while the surface holds the hotspot.
    if (config.position) hotspot.set('surface', undefined);
    for (const field of HOTSPOT_FIELDS) {
      if (config[field]) hotspot.set(field, String(config[field]));
    }
    this.#stage.invalidate();
  }

  query(name: string): HotspotData | null {
    const hotspot = this.#find(name);
    if (!hotspot) return null;
    hotspot.locate();
    const [x, y, depth] = hotspot.seenAt;
    if (!Number.isFinite(x + y)) return null;
    const { type, near, far } = this.#stage.camera.lens;
    const share =
      type === 'perspective'
        ? (1 - near / depth) / (1 - near / far)
        : (depth - near) / (far - near);
    return {
      position: vector3D(hotspot.position),
      normal: vector3D(hotspot.normal),
      canvasPosition: vector3D([x, y, 2 * share - 1]),
      facingCamera: hotspot.isVisible,
    };
  }

  /** Sees what the calling script has only just done to the DOM. */
  #find(name: string): Hotspot | undefined {
    this.#follow(this.#observer.takeRecords());
    return this.#byName.get(name);
  }

  #follow(records: MutationRecord[]): void {
    const { host } = this.#stage;
    const hasSlot = (node: Node): boolean => !!(node as Element).slot;
    let matters = false;
    for (const { target, attributeName, addedNodes, removedNodes } of records) {
      if (target === host) matters ||= [...addedNodes, ...removedNodes].some(hasSlot);
      else if (attributeName && target.parentNode === host) {
        matters = true;
        // Writing an attribute takes back an `updateHotspot`, even if its text stays the same.
        const field = HOTSPOT_FIELDS.find((name) => attributeName === `data-${name}`);
        const hotspot = this.#byName.get((target as Element).slot);
        if (field && hotspot) hotspot.attributes[field] = 'stale';
      }
    }
    if (matters) this.#readElements();
  }

  #readElements(): void {
    const byName = this.#byName;
    for (const hotspot of byName.values()) hotspot.elements = [];
    for (const element of this.#stage.host.querySelectorAll<HTMLElement>(
      ':scope>[slot^=hotspot]',
    )) {
      if (!byName.has(element.slot)) {
        const hotspot = new Hotspot(this.#stage, element.slot);
        byName.set(element.slot, hotspot);
        // Nothing shows until a frame has placed it.
        hotspot.wrapper.hidden = true;
        this.#stage.overlay.append(hotspot.wrapper);
      }
      byName.get(element.slot)!.elements.push(element);
    }
    this.#byDepth.length = 0;
    for (const hotspot of byName.values()) {
      if (hotspot.elements.length > 0) {
        this.#readData(hotspot);
        this.#byDepth.push(hotspot);
      } else {
        hotspot.wrapper.remove();
        byName.delete(hotspot.name);
      }
    }
    this.#stage.invalidate();
  }

  /** Elements in one slot share a position. The first element with each attribute sets it. */
  #readData(hotspot: Hotspot): void {
    for (const field of HOTSPOT_FIELDS) {
      const text = hotspot.elements.find(({ dataset }) => field in dataset)?.dataset[field];
      if (text !== hotspot.attributes[field]) hotspot.set(field, text);
      hotspot.attributes[field] = text;
    }
  }

  #layOut(): void {
    const hotspots = this.#byDepth;
    for (const hotspot of hotspots) hotspot.locate();
    hotspots.sort(furthestFirst);
    for (let i = 0; i < hotspots.length; i++) hotspots[i].place(i + 1);
    const { scene, camera } = this.#stage;
    const version = scene.poseVersion + camera.version;
    this.#occlusion.update(version !== this.#version);
    this.#version = version;
    this.#announce();
  }

  #announce(): void {
    // A listener may add or remove hotspots.
    for (const hotspot of this.#byName.values()) hotspot.announce();
  }
}
