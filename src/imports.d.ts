// Imports that the build gives a meaning to: see scripts/build/assets.mjs.

declare module '*.wgsl' {
  /** The shader's includes, then the shader. A piece may repeat. */
  const pieces: readonly string[];
  export default pieces;
}

declare module '*.glsl' {
  const source: string;
  export default source;
}

declare module '*?worker' {
  const url: string;
  export default url;
}

declare module '*?url' {
  const url: string;
  export default url;
}
