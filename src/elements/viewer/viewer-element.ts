import { LitElement, type TemplateResult } from 'lit';
import { STAGE } from '../stage.js';
import {
  attributeNames,
  defineProperties,
  propertyNameOf,
  readAttribute,
  upgradeProperties,
  type PropertiesOf,
} from '../values/attributes.js';
import { ATTRIBUTES, type AttributeName } from './attributes.js';
import { addStyles, adoptStyles } from './dom.js';
import type { TypedEvents } from './events.js';
import { STYLES } from './styles.js';
import { template } from './template.js';
import { Viewer } from './viewer.js';

export const VIEWER = Symbol('viewer');
export const UPDATE = Symbol('update');

/** Lit's base class, with the types of the properties that `ATTRIBUTES` adds and of the events. */
const Base = LitElement as unknown as Omit<typeof LitElement, 'prototype'> &
  (new () => TypedEvents & LitElement & PropertiesOf<typeof ATTRIBUTES>);

/**
 * The markup of `<taos-model>`. It passes the attributes to the controllers; `TaosModel` adds the methods.
 *
 * @fires load - The model has been drawn. `detail.url` is its URL.
 * @fires progress - Downloads have advanced. `detail.totalProgress` runs from 0 to 1.
 * @fires error - The model cannot be shown. `detail` has `type`, `code`, `message` and `sourceError`.
 * @fires warning - Something was left out or repaired. `detail` has `code` and `message`.
 * @fires before-render - `model` can be read and changed, and `load` is about to fire.
 * @fires poster-dismissed - The picture has taken the poster's place.
 * @fires model-visibility - `modelIsVisible` has changed to `detail.visible`.
 * @fires camera-change - The camera has moved. `detail.source` is `user-interaction`, `automatic` or `none`.
 * @fires interact-stopped - A gesture played by `interact()` has ended or was interrupted.
 * @fires render-scale - The resolution has dropped for speed, or come back.
 * @fires trace-progress - Under `quality="best"`: `progress` runs from 0 to 1 as a picture is traced.
 * @fires environment-change - A new environment lights the scene.
 * @fires variant-applied - The materials of `variant-name` are in place.
 * @fires measure - Someone has finished a measurement, and `detail.element` is its new `<taos-measure>`.
 * @fires play - The animation has started.
 * @fires pause - The animation was paused.
 * @fires loop - A clip has come round. `detail` has its `name` and the `count`.
 * @fires finished - A clip has played its last repetition.
 * @fires append-animation - `appendAnimation()` was called.
 * @fires detach-animation - `detachAnimation()` was called.
 * @fires ar-status - `detail.status`, and the attribute `ar-status`, is now `session-started`, `object-placed`, `not-presenting` or `failed`.
 * @fires ar-tracking - `detail.status`, and the attribute `ar-tracking`, is now `tracking` or `not-tracking`.
 * @fires quick-look-button-tapped - The action button in Quick Look's banner was tapped.
 *
 * @slot - The child elements, and anything to lay over the picture.
 * @slot poster - Stands in for the picture until it is shown.
 * @slot progress-bar - Replaces the progress bar.
 * @slot fallback - Shown after an error, in place of the message or the `alt` text.
 * @slot hotspot-* - Pinned to the point in its `data-position` or `data-surface`.
 * @slot ar-button - Replaces the button that starts AR.
 * @slot exit-webxr-ar-button - Replaces the button that ends a WebXR session.
 * @slot interaction-prompt - Replaces the hand that invites a drag.
 * @slot pan-target - Replaces the dot that marks the middle during a pan.
 * @slot finger0 - Marks the first finger of `interact()`.
 * @slot finger1 - Marks the second finger of `interact()`.
 *
 * @csspart view - The box that holds the picture and takes the focus.
 * @csspart default-poster - The image of `poster`.
 * @csspart default-progress-bar - The progress bar.
 * @csspart default-ar-button - The button that starts AR.
 * @csspart default-exit-webxr-ar-button - The button that ends a WebXR session.
 * @csspart message - The message after an error, or the `alt` text where the browser cannot draw.
 * @csspart dimension - Each label of `dimensions`.
 * @csspart measure-line - The lines of measurements and dimensions. They take its `color`.
 * @csspart snap - The mark where a click will measure.
 * @csspart wheel-hint - The hint on how to zoom.
 *
 * @cssprop [--progress-bar-color=#0006] - The colour of the progress bar.
 * @cssprop [--progress-bar-height=5px] - The height of the progress bar.
 * @cssprop [--focus-ring-color=#005fcc] - The colour of the ring that shows the keyboard's focus.
 * @cssprop [--interaction-prompt-display=flex] - `none` hides the prompt.
 * @cssprop [--ar-button-display=block] - `none` hides the AR button.
 * @cssprop [--ar-button-scale=1] - Scales the default AR button.
 * @cssprop [--min-hotspot-opacity=0.25] - The opacity of a hotspot that is hidden.
 * @cssprop [--max-hotspot-opacity=1] - The opacity of a hotspot that is in view.
 */
export class ViewerElement extends Base {
  /** @internal */
  static override get observedAttributes(): string[] {
    return [...super.observedAttributes, ...attributeNames(ATTRIBUTES)];
  }

  /** Options for the element's downloads, such as headers. Set it before `src`. */
  declare requestInit: RequestInit | null;

  /** @internal */
  readonly [VIEWER]: Viewer = new Viewer(this);
  /** @internal */
  readonly [STAGE] = this[VIEWER].stage;
  /** @internal */
  override readonly renderRoot = this.createRenderRoot();

  constructor() {
    super();
    addStyles(this, STYLES);
  }

  /** @internal */
  adoptedCallback(previous: Document): void {
    adoptStyles(this);
    if (previous.defaultView?.closed ?? true) this[STAGE].tree.replaceCanvas();
  }

  /** @internal */
  override connectedCallback(): void {
    upgradeProperties(this);
    super.connectedCallback();
    this[VIEWER].content.findHotspots();
    this[STAGE].requestUpdate();
  }

  /** @internal */
  override attributeChangedCallback(attribute: string): void {
    const stage = this[STAGE];
    const name = propertyNameOf(attribute) as AttributeName;
    const value = readAttribute(this, ATTRIBUTES, name, (warning) => stage.warn(warning));
    Object.assign(stage.values, { [name]: value });
    stage.requestUpdate(name);
  }

  /** Lit's own, which the controllers may call too. @internal */
  override performUpdate(): void {
    super.performUpdate();
  }

  protected override willUpdate(): void {
    this[STAGE].update();
  }

  protected override render(): TemplateResult {
    return template(this[VIEWER]);
  }

  /** The controllers, once they have seen every attribute that was set. @internal */
  [UPDATE](): Viewer {
    // An element that is not in the page yet would otherwise never update.
    this.enableUpdating(true);
    this.performUpdate();
    return this[VIEWER];
  }
}

defineProperties(ViewerElement.prototype, ATTRIBUTES);
// Frameworks set a property only if they find one of that name.
ViewerElement.prototype.requestInit = null;
