/** For `renderOrder`. three draws all that is not `transparent` first, and the opaque meshes at 0. */
export const ORDER = { skybox: 1, caps: 2, ground: 3, blended: 4, bloom: 5, outline: 6, debug: 7 };
