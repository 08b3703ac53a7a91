/** For `renderOrder`. three draws all that is not `transparent` first, and the opaque meshes at 0. */
export const ORDER = {
  skybox: 1,
  caps: 2,
  silhouettes: 3,
  ground: 4,
  blended: 5,
  seeThroughSilhouettes: 6,
  ghosts: 7,
  bloom: 8,
  outline: 9,
  debug: 10,
};
