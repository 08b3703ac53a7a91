import { vec3 } from 'gl-matrix';
import type { Vec3 } from '../../base/vectors.js';
import { centerOf, isEmpty, sizeOf } from '../../geometry/bounds.js';
import type { Light, LightType } from '../../scene/light.js';
import { along, onCircle, type DebugLines, type LinesInput, type Pen } from './debug-lines.js';

const AXES: Vec3[] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

interface Marker {
  light: Light;
  position: Vec3;
  direction: Vec3;
  /** A ball around the content, by which lights without a place or a range are drawn. */
  center: Vec3;
  radius: number;
  /** All in the light's colour. */
  thin: Pen;
  bold: Pen;
  bulb: Pen;
}

function brightened(color: Vec3): Vec3 {
  return vec3.scale([0, 0, 0], color, 1 / (Math.max(...color) || 1)) as Vec3;
}

function drawPoint(lines: DebugLines, { light, position, radius, thin, bold, bulb }: Marker): void {
  for (const axis of AXES) {
    if (light.range < Infinity) lines.circle(thin, position, axis, light.range);
    lines.line(bold, along(position, axis, -radius / 8), along(position, axis, radius / 8));
  }
  lines.dot(bulb, position);
}

function drawSpot(lines: DebugLines, marker: Marker): void {
  const { light, position, direction, thin, bold } = marker;
  const toContent = Math.max(vec3.distance(position, marker.center), marker.radius);
  const reach = light.range < Infinity ? light.range : toContent;
  const rimAt = (angle: number): [Vec3, Vec3, number] => [
    along(position, direction, reach * Math.cos(angle)),
    direction,
    reach * Math.sin(angle),
  ];
  for (let i = 0; i < 8; i++) {
    lines.line(thin, position, onCircle(...rimAt(light.outerAngle), (i * Math.PI) / 4));
  }
  if (light.innerAngle > 0) lines.circle(thin, ...rimAt(light.innerAngle));
  lines.circle(bold, ...rimAt(light.outerAngle));
  lines.dot(marker.bulb, position);
}

/** A ring of arrows that point at the content. */
function drawDirectional(lines: DebugLines, marker: Marker): void {
  const { direction, center, radius, bold } = marker;
  const source = along(center, direction, -radius);
  lines.circle(bold, source, direction, radius / 7);
  for (let i = 0; i < 4; i++) {
    const tail = onCircle(source, direction, radius / 7, (i * Math.PI) / 2);
    const neck = along(tail, direction, radius * 0.3);
    lines.line(bold, tail, neck);
    lines.line({ ...bold, width: 7 }, neck, along(neck, direction, radius * 0.08), 1);
  }
  lines.dot(marker.bulb, source);
}

function drawAmbient(lines: DebugLines, { center, radius, thin }: Marker): void {
  for (const axis of AXES) lines.circle(thin, center, axis, radius);
}

/** Parallels around the content, in the sky's colour above and the ground's below. */
function drawHemisphere(
  lines: DebugLines,
  { light, direction, center, radius, thin }: Marker,
): void {
  const ground = { ...thin, color: brightened(light.groundColor) };
  for (const angle of [-1.1, -0.6, -0.1, 0.1, 0.6, 1.1]) {
    const middle = along(center, direction, radius * Math.sin(angle));
    lines.circle(angle < 0 ? thin : ground, middle, direction, radius * Math.cos(angle));
  }
}

const DRAWINGS: Record<LightType, (lines: DebugLines, marker: Marker) => void> = {
  point: drawPoint,
  spot: drawSpot,
  directional: drawDirectional,
  ambient: drawAmbient,
  hemisphere: drawHemisphere,
};

/** A marker for each visible light, with its range and its cone. */
export function composeLights(
  lines: DebugLines,
  { framedBounds: bounds, lightNodes }: LinesInput,
): void {
  const center: Vec3 = isEmpty(bounds) ? [0, 0, 0] : centerOf(bounds);
  const radius = isEmpty(bounds) ? 1 : vec3.length(sizeOf(bounds)) / 2;
  for (const { light, worldMatrix, worldVisible } of lightNodes) {
    if (!light || !worldVisible) continue;
    const backward = worldMatrix.slice(8, 11);
    const color = brightened(light.color);
    DRAWINGS[light.type](lines, {
      light,
      position: [...worldMatrix.slice(12, 15)] as Vec3,
      direction: vec3.normalize(backward, vec3.negate(backward, backward)) as Vec3,
      center,
      radius,
      thin: { color, width: 1.25, hidden: 0.25 },
      bold: { color, width: 2, hidden: 0.4 },
      bulb: { color, width: 12, hidden: 0.7 },
    });
  }
}
