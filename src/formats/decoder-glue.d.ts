// scripts/build/decoder-glue.mjs makes modules of these. Each worker types what it uses.

declare module 'three/examples/jsm/libs/draco/draco_wasm_wrapper.js' {
  export default function createDraco<Api>(options: { wasmBinary: ArrayBuffer }): Promise<Api>;
}

declare module 'three/examples/jsm/libs/basis/basis_transcoder.js' {
  export default function createBasis<Api>(options: { wasmBinary: ArrayBuffer }): Promise<Api>;
}

declare module 'occt-import-js' {
  export default function createOcct<Api>(options: object): Promise<Api>;
}
