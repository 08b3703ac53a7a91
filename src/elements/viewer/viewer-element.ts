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
 * @attr {string} src - The model's URL: glTF, GLB, OBJ, STL or PLY. Optional when there are children.
 * @attr {string} alt - Describes the model to those who cannot see it.
 * @attr {string} poster - The URL of a picture that stands in until the model is shown.
 * @attr {'auto' | 'lazy' | 'eager'} [loading=auto] - `eager` loads at once. `auto` and `lazy` wait until the element is on screen.
 * @attr {'auto' | 'manual'} [reveal=auto] - `manual` keeps the poster, and puts off loading, until `dismissPoster()` is called.
 * @attr {boolean} with-credentials - Sends cookies with requests to other origins.
 * @attr {boolean} generate-schema - Adds a schema.org description of the model to the page's head.
 * @attr {string} scene - The file's scene to show, by name or index.
 * @attr {boolean} camera-controls - Lets people orbit, pan and zoom by mouse, touch and keys.
 * @attr {string} [camera-orbit=0deg 75deg 105%] - The camera's angle around the target, its angle from straight above, and its distance.
 * @attr {string} [camera-target=auto auto auto] - The point that the camera looks at. `auto` is the centre of the framed content.
 * @attr {string} [field-of-view=auto] - The vertical angle of view. `auto` is 30deg. It widens where the element is too narrow.
 * @attr {string} [min-camera-orbit=auto] - The lower limits of `camera-orbit`.
 * @attr {string} [max-camera-orbit=auto] - The upper limits of `camera-orbit`.
 * @attr {string} [min-field-of-view=auto] - The angle of view when zoomed all the way in. `auto` is 12deg.
 * @attr {string} [max-field-of-view=auto] - The angle of view when zoomed all the way out. `auto` is 30deg.
 * @attr {number} [interpolation-decay=50] - How slowly the camera eases to its goal, as a time constant in milliseconds.
 * @attr {number} [orbit-sensitivity=1] - Multiplies the speed of orbiting. A negative value reverses it.
 * @attr {number} [zoom-sensitivity=1] - Multiplies the speed of zooming.
 * @attr {number} [pan-sensitivity=1] - Multiplies the speed of panning.
 * @attr {boolean} disable-zoom - Turns off zooming, and leaves the wheel and pinching to the page.
 * @attr {boolean} disable-pan - Turns off panning, and with it tapping to recentre.
 * @attr {boolean} disable-tap - Turns off tapping to recentre.
 * @attr {'none' | 'pan-y' | 'pan-x'} [touch-action=none] - The direction in which a touch scrolls the page rather than orbits.
 * @attr {'cooperative' | 'always' | 'off'} [wheel-zoom=cooperative] - `cooperative` lets the wheel scroll the page until the element has focus or Ctrl or Cmd is held.
 * @attr {'perspective' | 'orthographic'} [projection=perspective] - `orthographic` shows parallel lines as parallel.
 * @attr {string} camera - A camera in the file to look through, by name or index.
 * @attr {boolean} auto-rotate - Turns the content while nobody is handling it.
 * @attr {number} [auto-rotate-delay=3000] - Milliseconds of rest before auto-rotation starts.
 * @attr {string} [rotation-per-second=auto] - The speed of auto-rotation: an angle, or a percentage of the default, π/32 radians.
 * @attr {'auto' | 'none'} [interaction-prompt=auto] - `auto` shows that the model can be dragged, until someone does so.
 * @attr {'wiggle' | 'basic'} [interaction-prompt-style=wiggle] - `wiggle` sways the prompt and the model; `basic` keeps both still.
 * @attr {number} [interaction-prompt-threshold=3000] - Milliseconds from loading until the prompt appears.
 * @attr {string} a11y - Translations of the texts that are shown and announced, as JSON or, for the property, an object.
 * @attr {string} environment-image - The light all around: `neutral`, `none` or a panorama's URL. By default, the skybox or `neutral`.
 * @attr {number} [environment-intensity=1] - Multiplies the brightness of the environment and the skybox.
 * @attr {string} [environment-rotation=0deg] - Turns the environment and the skybox about the vertical axis.
 * @attr {string} skybox-image - The URL of a panorama to show behind the content.
 * @attr {string} [skybox-height=0] - How far above the ground the skybox was taken. Above 0, the content stands on its floor.
 * @attr {number} [skybox-blur=0] - Blurs the skybox, from 0 to 1.
 * @attr {number} [exposure=1] - Multiplies the brightness of the whole picture. Until it is set, a file's lamps that would burn the model out are dimmed.
 * @attr {'auto' | 'commerce' | 'neutral' | 'aces' | 'agx' | 'cineon' | 'reinhard' | 'linear' | 'none'} [tone-mapping=auto] - How light becomes colour on screen. `auto` and `commerce` mean `neutral`.
 * @attr {number} [shadow-intensity=0] - The darkness of the shadow on the ground.
 * @attr {number} [shadow-softness=1] - The blur of the shadow on the ground, from 0 to 1.
 * @attr {number} [bloom=0] - The strength of the glow around bright places.
 * @attr {'auto' | 'fast'} [quality=auto] - `fast` leaves out occlusion and bounced light.
 * @attr {boolean} autoplay - Plays the animation as soon as the model is shown.
 * @attr {string} animation-name - The clip to play, by name or index, or `*` for all at once. By default, the first.
 * @attr {number} [animation-crossfade-duration=300] - Milliseconds over which one clip fades into the next.
 * @attr {string} variant-name - The material variant to show.
 * @attr {string} [orientation=0 0 0] - Turns the model by roll, pitch and yaw. A bare number is radians.
 * @attr {string} [scale=1 1 1] - Scales the model along X, Y and Z.
 * @attr {string} section - `nx ny nz d` cuts away the side where n·p > d, and caps the cut.
 * @attr {boolean} ar - Offers augmented reality where the device has a viewer for it.
 * @attr {string} [ar-modes=webxr scene-viewer quick-look] - The viewers that may be used. `webxr` is passed over.
 * @attr {'auto' | 'fixed'} [ar-scale=auto] - `fixed` keeps the model at its true size in AR.
 * @attr {'floor' | 'wall'} [ar-placement=floor] - What the model is placed on in AR.
 * @attr {string} ios-src - The URL of a USDZ or Reality file for Quick Look.
 * @attr {'base-color' | 'normal' | 'roughness' | 'metallic' | 'occlusion' | 'emissive' | 'depth' | 'uv' | 'wireframe' | 'bounds' | 'skeleton' | 'lights' | 'sdf-slice' | 'sdf-surface' | 'sdf-gradient' | 'sdf-steps'} debug - Shows one ingredient of the picture, or an overlay, for inspection.
 * @attr {number} [sdf-resolution=64] - The number of voxels along each side of the distance field.
 * @attr {string} [sdf-slice=z 0.5] - The plane that `debug="sdf-slice"` shows: an axis, and a position from 0 to 1.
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
 * @fires environment-change - A new environment lights the scene.
 * @fires variant-applied - The materials of `variant-name` are in place.
 * @fires play - The animation has started.
 * @fires pause - The animation was paused.
 * @fires loop - A clip has come round. `detail` has its `name` and the `count`.
 * @fires finished - A clip has played its last repetition.
 * @fires append-animation - `appendAnimation()` was called.
 * @fires detach-animation - `detachAnimation()` was called.
 * @fires ar-status - Scene Viewer could not be opened. `detail.status` is `failed`.
 * @fires quick-look-button-tapped - The action button in Quick Look's banner was tapped.
 *
 * @slot - The child elements, and anything to lay over the picture.
 * @slot poster - Stands in for the picture until it is shown.
 * @slot progress-bar - Replaces the progress bar.
 * @slot fallback - Replaces the message that is shown after an error.
 * @slot hotspot-* - Pinned to the point in its `data-position` or `data-surface`.
 * @slot ar-button - Replaces the button that starts AR.
 * @slot interaction-prompt - Replaces the hand that invites a drag.
 * @slot pan-target - Replaces the dot that marks the middle during a pan.
 * @slot finger0 - Marks the first finger of `interact()`.
 * @slot finger1 - Marks the second finger of `interact()`.
 *
 * @csspart view - The box that holds the picture and takes the focus.
 * @csspart default-poster - The image of `poster`.
 * @csspart default-progress-bar - The progress bar.
 * @csspart default-ar-button - The button that starts AR.
 * @csspart message - The message that is shown after an error.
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
