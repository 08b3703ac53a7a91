// A motor and a two-stage reducer. Sizes are in millimetres until a part is added.
import {
  bearing,
  finnedHousing,
  gear,
  MODULE,
  pedestal,
  screw,
  shaft,
  sleeve,
  spindle,
} from './gearbox-parts.mjs';
import { euler, ModelFile } from './model-file.mjs';
import {
  circlePoints,
  place,
  plate,
  polar,
  rounded,
  roundedRectangle,
  TAU,
  times,
} from './shapes.mjs';

const BASE_TOP = 14;
const AXIS_HEIGHT = 98;
const SHAFT = 9;
const SEAT = 19;
const SUPPORT_Z = 42;

/** `gears` are [name, teeth, z, material]; `turns` are made in one loop of the clip. */
const SHAFTS = [
  {
    name: 'Input',
    x: -((14 + 42) * MODULE) / 2,
    turns: 6,
    ends: [-160, 54],
    gears: [['pinion', 14, -14, 'hardened']],
  },
  {
    name: 'Middle',
    x: 0,
    turns: -2,
    ends: [-54, 54],
    gears: [
      ['wheel', 42, -14, 'brass'],
      ['pinion', 18, 14, 'hardened'],
    ],
  },
  {
    name: 'Output',
    x: ((18 + 36) * MODULE) / 2,
    turns: 1,
    ends: [-54, 88],
    gears: [['wheel', 36, 14, 'bronze']],
  },
];

const metres = (values) => values.map((value) => value / 1000);

class Assembly extends ModelFile {
  materials = {
    steel: this.material('Steel', '#c9ced4', 0.3, 1),
    hardened: this.material('Hardened steel', '#8d96a1', 0.34, 1),
    brass: this.material('Brass', '#e6c178', 0.32, 1),
    bronze: this.material('Bronze', '#dd9a6c', 0.34, 1),
    black: this.material('Black oxide', '#3c4046', 0.4, 1),
    paint: this.material('Blue paint', '#235b7c', 0.42),
    base: this.material('Grey paint', '#3b424a', 0.55),
    accent: this.material('Orange paint', '#e2622a', 0.4),
  };

  solid(name, shape, material) {
    return this.part(name, place(shape, { scale: 0.001 }), this.materials[material]);
  }

  /** Adds a group, or a use of a mesh. */
  put(parent, name, at, mesh, turn) {
    return this.node(parent, name, { mesh, at: metres(at), turn });
  }

  /** Adds a part that is used once. */
  make(parent, name, at, shape, material, turn) {
    return this.put(parent, name, at, this.solid(name, shape, material), turn);
  }
}

function addFrame(file, root) {
  const frame = file.put(root, 'Frame', [0, 0, 0]);
  const holes = [-1, 1].flatMap((x) =>
    [-1, 1].map((y) => circlePoints(5.5, [x * 172, y * 108], 20)),
  );
  file.make(
    frame,
    'Base plate',
    [6, BASE_TOP / 2, -52],
    plate(roundedRectangle(384, 256, 20), BASE_TOP, 2, holes),
    'base',
    [90, 0, 0],
  );
  const support = file.solid('Pedestal', pedestal(AXIS_HEIGHT, SEAT, 16), 'paint');
  const race = file.solid('Bearing', bearing(SHAFT, SEAT, 18), 'hardened');
  const bolt = file.solid('Screw', screw(3, 20), 'steel');
  for (const { name, x } of SHAFTS) {
    for (const [side, z] of [
      ['front', SUPPORT_Z],
      ['rear', -SUPPORT_Z],
    ]) {
      const group = file.put(frame, `${name} ${side} support`, [x, BASE_TOP + AXIS_HEIGHT, z]);
      file.put(group, `${name} ${side} pedestal`, [0, 0, 0], support);
      file.put(group, `${name} ${side} bearing`, [0, 0, 0], race);
      [-28, 28].forEach((offset, i) => {
        file.put(
          group,
          `${name} ${side} screw ${i + 1}`,
          [offset, 11.2 - AXIS_HEIGHT, 0],
          bolt,
          [-90, 0, 0],
        );
      });
    }
  }
}

function addMotor(file, root) {
  const motor = file.put(root, 'Motor', [SHAFTS[0].x, BASE_TOP + AXIS_HEIGHT, -112]);
  const bell = spindle(
    [
      [SHAFT, 0],
      [44, 0, 1],
      [44, 10, 4],
      [22, 14, 2],
      [20, 20, 2],
      [SHAFT, 20],
      [SHAFT, 0],
    ],
    48,
  );
  const end = file.solid('End bell', bell, 'black');
  file.make(motor, 'Motor housing', [0, 0, 0], finnedHousing(39, 33, 76), 'accent');
  file.make(motor, 'Stator', [0, 0, 0], sleeve(22, 33, 60), 'bronze');
  file.put(motor, 'Front end bell', [0, 0, 38], end);
  file.put(motor, 'Rear end bell', [0, 0, -38], end, [0, 180, 0]);
  const saddle = times(9, (i) => polar(46, TAU * (0.85 - i * 0.025)));
  const foot = rounded([
    [-44, -AXIS_HEIGHT],
    [44, -AXIS_HEIGHT],
    [44, 9 - AXIS_HEIGHT, 3],
    [24, 12 - AXIS_HEIGHT, 10],
    ...saddle,
    [-24, 12 - AXIS_HEIGHT, 10],
    [-44, 9 - AXIS_HEIGHT, 3],
  ]);
  file.make(
    motor,
    'Motor mount',
    [0, 0, 0],
    plate(foot, 56, 1.2, [circlePoints(11, [0, -70])]),
    'paint',
  );
}

/** Returns the node that turns. */
function addShaft(file, train, { name, x, ends, gears }) {
  const group = file.put(train, name, [x, 0, 0]);
  file.make(group, `${name} shaft`, [0, 0, 0], shaft(SHAFT, ...ends), 'steel');
  for (const [kind, teeth, z, material] of gears) {
    // A wheel is half a tooth on, so that a gap meets its pinion's tooth.
    const turn = [0, 0, kind === 'wheel' ? 180 / teeth : 0];
    file.make(
      group,
      `${name} ${kind}`,
      [0, 0, z],
      gear(teeth, kind === 'wheel' ? 18 : 22, SHAFT),
      material,
      turn,
    );
    const collarZ = z + Math.sign(z) * (kind === 'wheel' ? 13 : 15);
    file.make(group, `${name} ${kind} collar`, [0, 0, collarZ], sleeve(SHAFT, 16, 8), 'black');
  }
  return group;
}

export function gearbox() {
  const file = new Assembly('Gearbox');
  const root = file.put(file.scene, 'Gearbox', [0, 0, 0]);
  addFrame(file, root);
  addMotor(file, root);
  const train = file.put(root, 'Gear train', [0, BASE_TOP + AXIS_HEIGHT, 0]);
  const groups = SHAFTS.map((layout) => addShaft(file, train, layout));
  file.make(groups[0], 'Rotor', [0, 0, -112], sleeve(SHAFT, 21, 56), 'black');
  const bolts = times(4, (i) => circlePoints(3.2, polar(21, (i * TAU) / 4), 16));
  file.make(groups[2], 'Output hub', [0, 0, 66], sleeve(SHAFT, 15, 20), 'black');
  file.make(
    groups[2],
    'Output flange',
    [0, 0, 80],
    plate(circlePoints(29, [0, 0], 48), 8, 1, [circlePoints(SHAFT), ...bolts]),
    'accent',
  );

  const lens = file.document.createCamera('Gears').setYFov(0.68).setZNear(0.01).setZFar(10);
  file.put(file.scene, 'Gears', [290, 340, 470], null, [-22, 29, 0]).setCamera(lens);
  file.clip(
    'Run',
    10,
    48,
    SHAFTS.map(({ turns }, i) => [groups[i], 'rotation', (t) => euler([0, 0, 360 * turns * t])]),
  );
  return file.toGlb();
}
