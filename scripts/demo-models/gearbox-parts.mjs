// Closed solids, in millimetres, with their axes along Z.
import { circlePoints, place, plate, polar, rounded, TAU, times, turned } from './shapes.mjs';

/** The pitch diameter that each tooth adds. */
export const MODULE = 4;
const PRESSURE_ANGLE = (20 * TAU) / 360;

const involute = (angle) => Math.tan(angle) - angle;

/** A spur gear with a tooth along +X. A large one has windows between its spokes. */
export function gear(teeth, width, bore) {
  const pitch = (teeth * MODULE) / 2;
  const base = pitch * Math.cos(PRESSURE_ANGLE);
  const root = pitch - 1.25 * MODULE;
  // A little under a quarter of the pitch leaves backlash.
  const halfWidthAt = (radius) =>
    (0.24 * TAU) / teeth +
    involute(PRESSURE_ANGLE) -
    involute(Math.acos(Math.min(1, base / radius)));
  const flank = [root, pitch - MODULE / 3, pitch + MODULE / 3, pitch + MODULE];
  const outline = times(teeth, (tooth) => {
    const point = (side) => (radius) =>
      polar(radius, (TAU * tooth) / teeth + side * halfWidthAt(radius));
    return [...flank.map(point(-1)), ...flank.toReversed().map(point(1))];
  }).flat();
  const window = (spoke) => {
    const corner = (radius, share, reach) => [...polar(radius, ((spoke + share) * TAU) / 5), reach];
    const rim = root - 10;
    return rounded(
      [
        corner(26, 0.2, 6),
        corner(rim, 0.08, 9),
        corner(rim + 3, 0.5, 18),
        corner(rim, 0.92, 9),
        corner(26, 0.8, 6),
      ],
      4,
    );
  };
  return plate(outline, width, 0.5, [circlePoints(bore), ...times(teeth > 30 ? 5 : 0, window)], 1);
}

/** A solid turned about Z from corners [radius, z, reach]. */
export const spindle = (corners, segments = 32) =>
  place(turned(corners, segments, 2), { turn: [90, 0, 0] });

export function shaft(radius, from, to) {
  return spindle([
    [0, from],
    [radius, from, 1],
    [radius, to, 1],
    [0, to],
  ]);
}

export function sleeve(inner, outer, width, reach = 0.8) {
  const z = width / 2;
  return spindle([
    [inner, -z],
    [outer, -z, reach],
    [outer, z, reach],
    [inner, z],
    [inner, -z],
  ]);
}

/** A sealed bearing: two races with a groove between them on each face. */
export function bearing(inner, outer, width) {
  const z = width / 2;
  const face = [
    [outer, z],
    [outer - 3, z],
    [outer - 3, z - 1.2],
    [inner + 3, z - 1.2],
    [inner + 3, z],
    [inner, z],
  ];
  return spindle([...face, ...face.map(([radius, at]) => [radius, -at]).reverse(), face[0]]);
}

/** A socket screw whose head sits on z = 0. */
export function screw(radius, length) {
  const [head, socket] = [radius * 1.7, radius * 0.85];
  return spindle(
    [
      [0, -length],
      [radius, -length],
      [radius, 0],
      [head, 0],
      [head, head, 1],
      [socket, head],
      [socket, 1.5],
      [0, 1.5],
    ],
    20,
  );
}

/** A leg that carries a bearing `height` above its foot. */
export function pedestal(height, seat, width) {
  const crown = times(17, (i) => polar(seat + 7, (i * TAU) / 32));
  const side = [
    [13, -34, 14],
    [15, 12 - height, 12],
    [36, 11 - height, 3],
    [36, -height],
  ];
  const outline = rounded(
    [...crown, ...side.map(([x, ...rest]) => [-x, ...rest]), ...side.toReversed()],
    4,
  );
  const slot = rounded(
    [
      [-5.5, 24 - height, 6],
      [5.5, 24 - height, 6],
      [5, -38, 6],
      [-5, -38, 6],
    ],
    4,
  );
  return plate(outline, width, 1.2, [circlePoints(seat), slot]);
}

/** A motor's housing, with cooling fins. */
export function finnedHousing(radius, bore, length) {
  const fin = [
    [radius, 0],
    [radius + 7, 0.12],
    [radius + 7, 0.36],
    [radius, 0.48],
  ];
  const outline = times(24, (i) =>
    fin.map(([reach, share]) => polar(reach, ((i + share) * TAU) / 24)),
  ).flat();
  return plate(outline, length, 0.6, [circlePoints(bore)], 1);
}
