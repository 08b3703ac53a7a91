import type { Vec4 } from '../../base/vectors.js';
import { DEBUG_VIEWS, TONE_MAPPINGS, type DebugViewName } from '../../render/backend.js';
import type { AttributeType, ValuesOf } from '../values/attributes.js';
import { LENGTH, parseQuantity, RADIANS, UNITLESS, type Units } from '../values/quantities.js';
import {
  angle,
  flag,
  keyword,
  number,
  parseVector,
  text,
  textual,
  vector,
} from '../values/types.js';
import { evaluate, ONE_ANGLE, ORBIT, POINT } from './expressions.js';

/** Texts that replace the English ones: views such as `upper-left`, `interaction-prompt`, `wheel-hint`, `ar-button` and `loading`. */
export type Translations = Record<string, string>;

/** Kept as text, since what it comes to depends on the framing and on the page's scroll. */
function expression(initial: string, kinds: Units[]): AttributeType<string, string> {
  const expected = kinds.map((units) => (units === LENGTH ? 'a length' : 'an angle')).join(', ');
  return textual(initial, expected, (value) => evaluate(value, kinds) && value);
}

/** Templates write these words where they have no value. */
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

function parsePlane(value: string): Vec4 | null | undefined {
  if (/^(none)?$/i.test(value.trim())) return null;
  const plane = parseVector<Vec4>(value, LENGTH, 4);
  const length = plane && Math.hypot(plane[0], plane[1], plane[2]);
  return length ? (plane.map((part) => part / length) as Vec4) : undefined;
}

function parseDebugView(value: string): DebugViewName | null | undefined {
  return /^(none)?$/i.test(value.trim()) ? null : keyword(DEBUG_VIEWS).parse(value, null!);
}

function parseSlice(value: string): string | undefined {
  const [, axis, position = '0.5'] = /^\s*([xyz])(?:[\s,]+(\S+))?\s*$/i.exec(value) ?? [];
  const fraction = parseQuantity(position) ?? NaN;
  return axis && fraction >= 0 && fraction <= 1 ? `${axis.toLowerCase()} ${fraction}` : undefined;
}

/** The attributes of `<taos-model>`, by property name. `ViewerElement` describes them. */
export const ATTRIBUTES = {
  src: url,
  alt: text(),
  poster: url,
  loading: keyword(['auto', 'lazy', 'eager']),
  reveal: keyword(['auto', 'manual']),
  withCredentials: flag,
  generateSchema: flag,
  scene: text(),

  cameraControls: flag,
  cameraOrbit: expression('0deg 75deg 105%', ORBIT),
  cameraTarget: expression('auto auto auto', POINT),
  fieldOfView: expression('auto', ONE_ANGLE),
  minCameraOrbit: expression('auto', ORBIT),
  maxCameraOrbit: expression('auto', ORBIT),
  minFieldOfView: expression('auto', ONE_ANGLE),
  maxFieldOfView: expression('auto', ONE_ANGLE),
  interpolationDecay: number(50, 0),
  orbitSensitivity: number(1),
  zoomSensitivity: number(1),
  panSensitivity: number(1),
  disableZoom: flag,
  disablePan: flag,
  disableTap: flag,
  touchAction: keyword(['none', 'pan-y', 'pan-x']),
  wheelZoom: keyword(['cooperative', 'always', 'off']),
  projection: keyword(['perspective', 'orthographic']),
  camera: text(),
  autoRotate: flag,
  autoRotateDelay: number(3000),
  rotationPerSecond: expression('auto', ONE_ANGLE),
  interactionPrompt: keyword(['auto', 'none']),
  interactionPromptStyle: keyword(['wiggle', 'basic']),
  interactionPromptThreshold: number(3000),
  a11y: translations,

  environmentImage: url,
  environmentIntensity: number(1, 0),
  environmentRotation: angle('0deg'),
  skyboxImage: url,
  skyboxHeight: textual('0', 'a length', (value) => parseQuantity(value, LENGTH)),
  skyboxBlur: number(0, 0, 1),
  exposure: number(1, 0),
  toneMapping: keyword(['auto', 'commerce', ...TONE_MAPPINGS]),
  shadowIntensity: number(0, 0),
  shadowSoftness: number(1, 0),
  bloom: number(0, 0),
  quality: keyword(['auto', 'fast']),

  autoplay: flag,
  animationName: text(),
  animationCrossfadeDuration: number(300, 0),

  variantName: text(),
  orientation: vector('0 0 0', RADIANS),
  scale: vector('1 1 1', UNITLESS, true),
  section: textual(null, 'a direction and a distance', parsePlane),

  ar: flag,
  arModes: text('webxr scene-viewer quick-look'),
  arScale: keyword(['auto', 'fixed']),
  arPlacement: keyword(['floor', 'wall']),
  iosSrc: url,

  debug: textual(null, `one of ${DEBUG_VIEWS.join(', ')}`, parseDebugView),
  sdfResolution: number(64, 2, 256),
  sdfSlice: textual('z 0.5', 'x, y or z, then a number from 0 to 1', parseSlice),
};

export type Values = ValuesOf<typeof ATTRIBUTES>;
export type AttributeName = keyof Values;
