// Follows a Material's connections to its UsdPreviewSurface, and that shader's to textures and primvars.
import type { Vec2 } from '../../../base/vectors.js';
import { UV_SET_COUNT } from '../../../geometry/attributes.js';
import { DEFAULT_SAMPLER } from '../../../scene/texture.js';
import { asText, asTuple } from '../layer.js';
import { splitProperty } from '../paths.js';
import type { Prim } from '../stage.js';
import {
  INPUT_NAMES,
  SURFACE_INPUTS,
  type InputName,
  type MapInput,
  type SurfaceInput,
} from './surface.js';

/** Connections may run in a circle. */
const MAX_HOPS = 64;

/** A GPU has no black border, so that mode clamps. MaterialX's names are here too. */
const WRAPS = new Map<string | undefined, GPUAddressMode>([
  ['clamp', 'clamp-to-edge'],
  ['black', 'clamp-to-edge'],
  ['constant', 'clamp-to-edge'],
  ['mirror', 'mirror-repeat'],
]);

export interface NetworkInput extends SurfaceInput {
  /** The primvar that gives the value, where a gprim has it. */
  primvar?: string;
}

export interface Network {
  inputs: Record<InputName, NetworkInput>;
  /** The primvar of each UV set. */
  uvNames: string[];
}

/** A shader's output, or an attribute that holds a value. */
interface Port {
  prim: Prim;
  name: string;
}

/** MaterialX's versions of USD's shaders have the same names, with a prefix. */
const idOf = (shader: Prim): string => (shader.text('info:id') ?? '').replace(/^ND_/, '');

/** The shader output that feeds an attribute, if any, and the outermost attribute that has a value. */
function trace(prim: Prim, name: string): { output?: Port; holder?: Port } {
  let holder: Port | undefined;
  for (let hop = 0; hop < MAX_HOPS; hop++) {
    if (prim.type === 'Shader' && name.startsWith('outputs:')) {
      return { output: { prim, name }, holder };
    }
    if (prim.value(name) !== undefined) holder = { prim, name };
    const [path] = prim.paths(name, 'connectionPaths');
    const source = path ? prim.find(path) : undefined;
    if (!source) break;
    [prim, name] = [source, splitProperty(path)[1]];
  }
  return { holder };
}

function inputValue(shader: Prim, input: string): unknown {
  const { holder } = trace(shader, `inputs:${input}`);
  return holder?.prim.value(holder.name);
}

function primvarNameOf(shader: Prim): string | undefined {
  if (!/^(UsdPrimvarReader|geompropvalue)/.test(idOf(shader))) return undefined;
  return asText(inputValue(shader, 'varname') ?? inputValue(shader, 'geomprop'));
}

/** Of a texture: its UV set, its transform for UVs that count down from the top, and its wrapping. */
function placementOf(texture: Prim, uvNames: string[]): MapInput['placement'] {
  let source = (trace(texture, 'inputs:st').output ?? trace(texture, 'inputs:texcoord').output)
    ?.prim;
  let [scale, shift, rotation] = [[1, 1], [0, 0], 0];
  if (source && idOf(source) === 'UsdTransform2d') {
    scale = asTuple(inputValue(source, 'scale'), 2) ?? scale;
    shift = asTuple(inputValue(source, 'translation'), 2) ?? shift;
    rotation = ((asTuple(inputValue(source, 'rotation'), 1)?.[0] ?? 0) * Math.PI) / 180;
    source = trace(source, 'inputs:in').output?.prim;
    if (source && idOf(source) === 'UsdTransform2d') {
      texture.warn('only the last of several UV transforms is applied');
    }
  }
  const name = (source && primvarNameOf(source)) ?? '';
  if (!uvNames.includes(name) && uvNames.length < UV_SET_COUNT) uvNames.push(name);
  const [wrapU, wrapV] = [
    inputValue(texture, 'wrapS') ?? inputValue(texture, 'uaddressmode'),
    inputValue(texture, 'wrapT') ?? inputValue(texture, 'vaddressmode'),
  ].map((mode) => WRAPS.get(asText(mode)) ?? 'repeat');
  return {
    uvSet: Math.max(uvNames.indexOf(name), 0),
    sampler: { ...DEFAULT_SAMPLER, wrapU, wrapV },
    scale: [...scale] as Vec2,
    rotation,
    offset: [
      shift[0] - Math.sin(rotation) * scale[1],
      1 - shift[1] - Math.cos(rotation) * scale[1],
    ],
  };
}

function textureInput({ prim, name }: Port, value: number[], uvNames: string[]): NetworkInput {
  const single = ['r', 'g', 'b', 'a'].indexOf(name.slice('outputs:'.length));
  const channels = value.map((_, index) => (single < 0 ? index : single));
  const four = (input: string): number[] | undefined => asTuple(inputValue(prim, input), 4);
  const fallback = four('fallback');
  const { holder } = trace(prim, 'inputs:file');
  let file = holder?.prim.asset(holder.name);
  if (!file) return { value: fallback ? channels.map((channel) => fallback[channel]) : value };
  if (file.includes('<UDIM>')) {
    prim.warn('only the first tile of a UDIM texture is shown');
    file = file.replace('<UDIM>', '1001');
  }
  const space = asText(inputValue(prim, 'sourceColorSpace'))?.toLowerCase();
  const map: MapInput = {
    file,
    channels,
    scale: four('scale') ?? [1, 1, 1, 1],
    bias: four('bias') ?? [0, 0, 0, 0],
    isSrgb: space === 'srgb' || (space === 'raw' ? false : undefined),
    placement: placementOf(prim, uvNames),
  };
  // Exporters write the schema's black fallback, which says nothing of the surface.
  const isTelling = fallback?.slice(0, 3).some(Boolean);
  return { value: isTelling ? channels.map((channel) => fallback![channel]) : value, map };
}

/** A value with as many numbers as `like`. */
export function shapedAs(like: number[], value: unknown): number[] | undefined {
  const tuple = [1, 3, 4].map((size) => asTuple(value, size)).find(Boolean);
  return tuple && like.map((_, index) => tuple[index] ?? tuple[0]);
}

function readInput(shader: Prim, name: InputName, uvNames: string[]): NetworkInput {
  const initial = SURFACE_INPUTS[name];
  if (!shader.has(`inputs:${name}`)) return { value: initial };
  const { output, holder } = trace(shader, `inputs:${name}`);
  const value = shapedAs(initial, holder?.prim.value(holder.name)) ?? initial;
  if (!output) return { value };
  const id = idOf(output.prim);
  if (/^(UsdUVTexture|image_)/.test(id)) return textureInput(output, value, uvNames);
  const primvar = primvarNameOf(output.prim);
  if (primvar === undefined) {
    output.prim.warn(`the shader ${id.slice(0, 80)} is not read, so its input has a plain value`);
    return { value };
  }
  return { value: shapedAs(initial, inputValue(output.prim, 'fallback')) ?? value, primvar };
}

/** Nothing, with a warning, for a material that has only other shaders. */
export function readNetwork(material: Prim): Network | undefined {
  const shaders = ['outputs:surface', 'outputs:mtlx:surface'].flatMap(
    (name) => trace(material, name).output?.prim ?? [],
  );
  const shader = shaders.find((prim) => idOf(prim).startsWith('UsdPreviewSurface'));
  if (!shader) {
    material.warn('a material has no UsdPreviewSurface, so the display colour shows');
    return undefined;
  }
  const uvNames: string[] = [];
  const entries = INPUT_NAMES.map((name) => [name, readInput(shader, name, uvNames)]);
  return { inputs: Object.fromEntries(entries) as Network['inputs'], uvNames };
}
