import { create } from './dom.js';

/** How far the rules stand off from the model, in metres. */
const GAP = 0.04;
/** Half the size of an end mark and of the room for a label, in pixels. */
const TICK = 5;
const LABEL = { x: 32, y: 17 };

function rulesAround(viewer) {
  const size = viewer.getDimensions();
  const center = viewer.getBoundingBoxCenter();
  const [[left, right], [bottom, top], [back, front]] = ['x', 'y', 'z'].map((axis) => [
    center[axis] - size[axis] / 2,
    center[axis] + size[axis] / 2,
  ]);
  return [
    {
      name: 'width',
      length: size.x,
      from: [left, bottom, front + GAP],
      to: [right, bottom, front + GAP],
    },
    {
      name: 'depth',
      length: size.z,
      from: [right + GAP, bottom, front],
      to: [right + GAP, bottom, back],
    },
    {
      name: 'height',
      length: size.y,
      from: [right + GAP, bottom, back - GAP],
      to: [right + GAP, top, back - GAP],
    },
  ];
}

/** An SVG path of one end's mark, and of the line from there to just short of the label. */
function half({ x, y }, label) {
  const angle = Math.atan2(label.y - y, label.x - x);
  const [dx, dy] = [Math.cos(angle), Math.sin(angle)];
  const clearance = Math.min(LABEL.x / Math.abs(dx), LABEL.y / Math.abs(dy));
  const length = Math.max(0, Math.hypot(label.x - x, label.y - y) - clearance);
  const mark = `M${x + TICK * dy} ${y - TICK * dx}l${-2 * TICK * dy} ${2 * TICK * dx}`;
  return `${mark}M${x} ${y}l${length * dx} ${length * dy}`;
}

/**
 * Measures the loaded model. Each rule is three hotspots: a label, and two ends that `path` joins.
 * Returns the labels.
 */
export function addDimensions(viewer, path) {
  const rules = rulesAround(viewer);
  const hotspot = (name, position, attributes, ...text) =>
    viewer.appendChild(
      create(
        'div',
        { slot: `hotspot-${name}`, 'data-position': position.join(' '), ...attributes },
        ...text,
      ),
    );

  const labels = rules.map(({ name, length, from, to }) => {
    hotspot(`${name}-from`, from, {});
    hotspot(`${name}-to`, to, {});
    const middle = from.map((value, axis) => (value + to[axis]) / 2);
    return hotspot(
      name,
      middle,
      { class: 'measure', title: name },
      `${Math.round(length * 100)} cm`,
    );
  });

  function segment({ name }) {
    const [a, middle, b] = [`${name}-from`, name, `${name}-to`].map(
      (each) => viewer.queryHotspot(`hotspot-${each}`)?.canvasPosition,
    );
    if (!a || !middle || !b) return '';
    return half(a, middle) + half(b, middle);
  }

  const draw = () => path.setAttribute('d', rules.map(segment).join(''));
  viewer.addEventListener('camera-change', draw);
  new ResizeObserver(() => requestAnimationFrame(draw)).observe(viewer);
  return labels;
}
