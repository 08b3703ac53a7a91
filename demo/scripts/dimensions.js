import { create } from './dom.js';

/** How far the rules stand off from the model, in metres, and half the length of their end marks, in pixels. */
const GAP = 0.06;
const TICK = 5;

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
    const [a, b] = ['from', 'to'].map(
      (end) => viewer.queryHotspot(`hotspot-${name}-${end}`)?.canvasPosition,
    );
    if (!a || !b) return '';
    const angle = Math.atan2(b.y - a.y, b.x - a.x);
    const [dx, dy] = [-TICK * Math.sin(angle), TICK * Math.cos(angle)];
    const tick = ({ x, y }) => `M${x - dx} ${y - dy}L${x + dx} ${y + dy}`;
    return `M${a.x} ${a.y}L${b.x} ${b.y}${tick(a)}${tick(b)}`;
  }

  const draw = () => path.setAttribute('d', rules.map(segment).join(''));
  viewer.addEventListener('camera-change', draw);
  new ResizeObserver(() => requestAnimationFrame(draw)).observe(viewer);
  return labels;
}
