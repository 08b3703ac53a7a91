import type { Vec4 } from '../../base/vectors.js';
import { UNITS, UP_AXES } from '../../formats/load-options.js';
import { DEBUG_VIEWS, TONE_MAPPINGS } from '../../render/backend.js';
import { MOST_PLANES, type Section } from '../../scene/section.js';
import type { AttributeType, ValuesOf } from '../values/attributes.js';
import { LENGTH, parseQuantity, RADIANS, UNITLESS, type Units } from '../values/quantities.js';
import {
  angle,
  color,
  edgeAngle,
  flag,
  keyword,
  number,
  parseVector,
  text,
  textual,
  vector,
} from '../values/types.js';
import { evaluate, ONE_ANGLE, ORBIT, POINT } from './expressions.js';

/** Texts that replace the English ones: views such as `upper-left`, `interaction-prompt`, `wheel-hint`, `ar-button`, `exit-ar-button`, `loading`, `width`, `height` and `depth`. */
export type Translations = Record<string, string>;

/** Kept as text, since what it comes to depends on the framing and on the page's scroll. */
function expression(initial: string, kinds: Units[]): AttributeType<string, string> {
  const expected = kinds.map((units) => (units === LENGTH ? 'a length' : 'an angle')).join(', ');
  return textual(initial, expected, (value) => evaluate(value, kinds) && value);
}

/** `null` and `undefined` count as no URL, since templates write them for a missing value. */
const url = textual(null, '', (value) =>
  /^(null|undefined)?$/.test(value.trim()) ? '' : value.trim(),
);

const translations: AttributeType<Translations, Translations | string | null> = {
  initial: {},
  expected: 'a JSON object',
  parse(value) {
    try {
      const parsed = JSON.parse(value || '{}');
      return parsed instanceof Object ? parsed : undefined;
    } catch {
      return undefined;
    }
  },
  show: (value) => value,
  format: (value) => (typeof value === 'string' ? value : JSON.stringify(value)),
};

function parsePlane(value: string): number[] {
  const plane = parseVector<Vec4>(value, LENGTH, 4) ?? [0, 0, 0, 0];
  const length = Math.hypot(plane[0], plane[1], plane[2]);
  return plane.map((part) => part / length);
}

function parseSection(value: string): Section | null | undefined {
  if (/^(none)?$/i.test(value.trim())) return null;
  const planes = value.replace(/;\s*$/, '').split(';');
  const section = planes.length > MOST_PLANES ? undefined : planes.flatMap(parsePlane);
  return section?.every(isFinite) ? section : undefined;
}

/** Off while it is absent or `none`. */
function optionalKeyword<Word extends string>(
  words: readonly Word[],
): AttributeType<Word | null, string | null> {
  return {
    ...keyword(words),
    initial: null,
    parse: (value, element) =>
      /^(none)?$/i.test(value.trim()) ? null : keyword(words).parse(value, element),
    show: (value) => value,
  };
}

function parseSlice(value: string): string | undefined {
  const [, axis, position = '0.5'] = /^\s*([xyz])(?:[\s,]+(\S+))?\s*$/i.exec(value) ?? [];
  const fraction = parseQuantity(position) ?? NaN;
  return axis && fraction >= 0 && fraction <= 1 ? `${axis.toLowerCase()} ${fraction}` : undefined;
}

/** The attributes of `<taos-model>`, by property name. The reference is made from it. */
export const ATTRIBUTES = {
  /** The model's URL: glTF, GLB, USD, OBJ, STL, PLY, 3MF, STEP, IGES, or a zip with one of them. Optional when there are children. */
  src: url,
  /** Describes the model to those who cannot see it. */
  alt: text(),
  /** The URL of a picture that stands in until the model is shown. */
  poster: url,
  /** `eager` loads at once. `auto` and `lazy` wait until the element is on screen. */
  loading: keyword(['auto', 'lazy', 'eager']),
  /**
   * With `auto` and no poster, a slow download shows what has arrived. `complete` shows nothing until
   * `load`. `manual` keeps the poster, and puts off loading, until `dismissPoster()` is called.
   */
  reveal: keyword(['auto', 'complete', 'manual']),
  /** Sends cookies with requests to other origins. */
  withCredentials: flag,
  /** Adds a schema.org description of the model to the page's head. */
  generateSchema: flag,
  /** The file's scene to show, by name or index. */
  scene: text(),
  /** What one unit of the file is. `auto` follows the file, or its format's convention. */
  units: keyword(UNITS),
  /** The file's axis that points up. `auto` follows the file, or its format's convention. */
  upAxis: keyword(UP_AXES),

  /** Lets people orbit, pan and zoom by mouse, touch and keys. */
  cameraControls: flag,
  /** `walk` moves the eye through the content instead of around it. */
  cameraMode: keyword(['orbit', 'walk']),
  /** Where the eye starts in `walk`. `auto` is the content's middle, at head height above its floor. */
  cameraPosition: expression('auto auto auto', POINT),
  /** The camera's angle around the target, its angle from straight above, and its distance. */
  cameraOrbit: expression('0deg 75deg 105%', ORBIT),
  /** The point that the camera looks at. `auto` is the centre of the framed content. */
  cameraTarget: expression('auto auto auto', POINT),
  /** The vertical angle of view. `auto` is 30deg. It widens where the element is too narrow. */
  fieldOfView: expression('auto', ONE_ANGLE),
  /** The lower limits of `camera-orbit`. */
  minCameraOrbit: expression('auto', ORBIT),
  /** The upper limits of `camera-orbit`. */
  maxCameraOrbit: expression('auto', ORBIT),
  /** The angle of view when zoomed all the way in. `auto` is 12deg. */
  minFieldOfView: expression('auto', ONE_ANGLE),
  /** The angle of view when zoomed all the way out. `auto` is 30deg. */
  maxFieldOfView: expression('auto', ONE_ANGLE),
  /** How slowly the camera eases to its goal, as a time constant in milliseconds. */
  interpolationDecay: number(50, 0),
  /** Multiplies the speed of orbiting. A negative value reverses it. */
  orbitSensitivity: number(1),
  /** Multiplies the speed of zooming. */
  zoomSensitivity: number(1),
  /** Multiplies the speed of panning. */
  panSensitivity: number(1),
  /** Turns off zooming, and leaves the wheel and pinching to the page. */
  disableZoom: flag,
  /** Turns off panning, and with it tapping to recentre. */
  disablePan: flag,
  /** Turns off tapping to recentre. */
  disableTap: flag,
  /** The direction in which a touch scrolls the page rather than orbits. */
  touchAction: keyword(['none', 'pan-y', 'pan-x']),
  /**
   * `cooperative` lets the wheel scroll the page until the element has focus or Ctrl or Cmd is
   * held.
   */
  wheelZoom: keyword(['cooperative', 'always', 'off']),
  /** `orthographic` shows parallel lines as parallel. */
  projection: keyword(['perspective', 'orthographic']),
  /** A camera in the file to look through, by name or index. */
  camera: text(),
  /** Turns the content while nobody is handling it. */
  autoRotate: flag,
  /** Milliseconds of rest before auto-rotation starts. */
  autoRotateDelay: number(3000),
  /** The speed of auto-rotation: an angle, or a percentage of the default, π/32 radians. */
  rotationPerSecond: expression('auto', ONE_ANGLE),
  /** `auto` shows that the model can be dragged, until someone does so. */
  interactionPrompt: keyword(['auto', 'none']),
  /** `wiggle` sways the prompt and the model; `basic` keeps both still. */
  interactionPromptStyle: keyword(['wiggle', 'basic']),
  /** Milliseconds from loading until the prompt appears. */
  interactionPromptThreshold: number(3000),
  /**
   * Translations of the texts that are shown and announced, as JSON or, for the property, an
   * object.
   */
  a11y: translations,

  /**
   * The light all around: `neutral`, `none` or a panorama's URL. By default, the skybox or
   * `neutral`.
   */
  environmentImage: url,
  /** Multiplies the brightness of the environment and the skybox. */
  environmentIntensity: number(1, 0),
  /** Turns the environment and the skybox about the vertical axis. */
  environmentRotation: angle('0deg'),
  /** The URL of a panorama to show behind the content. */
  skyboxImage: url,
  /** How far above the ground the skybox was taken. Above 0, the content stands on its floor. */
  skyboxHeight: textual('0', 'a length', (value) => parseQuantity(value, LENGTH)),
  /** Blurs the skybox, from 0 to 1. */
  skyboxBlur: number(0, 0, 1),
  /**
   * Multiplies the brightness of the whole picture. Until it is set, a file's lamps that would burn
   * the model out are dimmed.
   */
  exposure: number(1, 0),
  /** How light becomes colour on screen. `auto` and `commerce` mean `neutral`. */
  toneMapping: keyword(['auto', 'commerce', ...TONE_MAPPINGS]),
  /** The darkness of the shadow on the ground. */
  shadowIntensity: number(0, 0),
  /** The blur of the shadow on the ground, from 0 to 1. */
  shadowSoftness: number(1, 0),
  /** The strength of the glow around bright places. */
  bloom: number(0, 0),
  /** What draws the picture. `auto` takes WebGPU where it works, else [WebGL 2](backends.md). */
  backend: keyword(['auto', 'webgpu', 'webgl']),
  /** `fast` leaves out occlusion and bounced light. `best` [path traces](quality.md) a picture at rest. */
  quality: keyword(['auto', 'fast', 'best']),
  /** Under `best`, blurs what is out of focus, as a full-frame camera does at this f-number. 0 is off. */
  fStop: number(0, 0),
  /** How far from the camera things are sharp under `f-stop`. `auto` is the camera's target. */
  focusDistance: textual('auto', 'a length', (value) =>
    value === 'auto' ? 0 : parseQuantity(value, LENGTH),
  ),

  /** Plays the animation as soon as the model is shown. */
  autoplay: flag,
  /** The clip to play, by name or index, or `*` for all at once. By default, the first. */
  animationName: text(),
  /** Milliseconds over which one clip fades into the next. */
  animationCrossfadeDuration: number(300, 0),

  /** The material variant to show. */
  variantName: text(),
  /** Turns the model by roll, pitch and yaw. A bare number is radians. */
  orientation: vector('0 0 0', RADIANS),
  /** Scales the model along X, Y and Z. */
  scale: vector('1 1 1', UNITLESS, true),
  /** `nx ny nz d` cuts away the side where n·p > d, and caps the cut. Up to six, split by `;`. */
  section: textual(null, 'up to six of a direction and a distance', parseSection),
  /** From 0 to 1: moves the parts apart along the assembly's tree. */
  explode: number(0, 0, 1),
  /** Draws the models' silhouettes, and their edges that are sharper than an angle. As a flag, 30deg. */
  edges: edgeAngle,
  /** The colour of those lines. */
  edgeColor: color('black', [0, 0, 0, 1]),
  /** The colour of the line around outlined nodes. */
  outlineColor: color('#ff9919', [1, 0.32, 0.01, 1]),
  /** Of all lines, in CSS pixels. Without it, `edges` take 1, and other lines one pixel of the screen. */
  lineWidth: textual(null, 'a number from 0 to 100', (text) => {
    const width = parseQuantity(text.replace(/px\s*$/i, '')) ?? -1;
    return width >= 0 && width <= 100 ? width : undefined;
  }),

  /** Has clicks place snapped points, and add a `<taos-measure>` between them. */
  measure: optionalKeyword(['distance', 'angle']),
  /** Shows the content's width, height and depth. */
  dimensions: flag,
  /** For those labels. `auto` is millimetres below a metre, unless `units` is `in` or `ft`. */
  displayUnits: keyword(UNITS),

  /** Offers augmented reality where the device has a viewer for it. */
  ar: flag,
  /** The ways into AR that may be used, the preferred one first. */
  arModes: text('webxr scene-viewer quick-look'),
  /** `fixed` keeps the model at its true size in AR. */
  arScale: keyword(['auto', 'fixed']),
  /** What the model is placed on in AR. */
  arPlacement: keyword(['floor', 'wall']),
  /** Lights the scene in a WebXR session with the device's estimate of the room's light. */
  xrEnvironment: flag,
  /** The URL of a USDZ or Reality file for Quick Look. Without one, it gets what is on screen. */
  iosSrc: url,
  /** The longest side of an image in a USDZ that Taos writes, in pixels. `auto` keeps their sizes. */
  arUsdzMaxTextureSize: textual('auto', 'auto or a number', (size) =>
    /^\s*auto\s*$/i.test(size) ? Infinity : +size >= 1 ? +size : undefined,
  ),

  /** Shows one ingredient of the picture, or an overlay, for inspection. */
  debug: optionalKeyword(DEBUG_VIEWS),
  /** The number of voxels along each side of the distance field. */
  sdfResolution: number(64, 2, 256),
  /** The plane that `debug="sdf-slice"` shows: an axis, and a position from 0 to 1. */
  sdfSlice: textual('z 0.5', 'x, y or z, then a number from 0 to 1', parseSlice),
};

export type Values = ValuesOf<typeof ATTRIBUTES>;
export type AttributeName = keyof Values;
