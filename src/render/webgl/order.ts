/** For `renderOrder`. three draws all that is not `transparent` first, and the opaque meshes at 0. */
export const ORDER = {
  skybox: 1,
  caps: 2,
  ground: 3,
  blended: 4,
  ghosts: 5,
  bloom: 6,
  outline: 7,
  debug: 8,
};
