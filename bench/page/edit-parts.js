// Hides a third of the parts, and moves one in 60 in every frame.
const viewer = document.querySelector('.viewer');

viewer.addEventListener('load', () => {
  const { nodes } = viewer.model;
  for (const node of nodes) node.visible = node.index % 3 !== 0;
  const moving = nodes.filter(({ index }) => index % 60 === 1).map((node) => [node, node.position]);
  requestAnimationFrame(function move(time) {
    for (const [node, [x, y, z]] of moving) {
      node.position = [x + 0.5 * Math.sin(time / 400 + node.index), y, z];
    }
    requestAnimationFrame(move);
  });
});
