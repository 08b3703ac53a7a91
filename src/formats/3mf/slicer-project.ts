// What slicers keep beside the model: names, each part's filament and role, and filament colours.
import type { Vec4 } from '../../base/vectors.js';
import type { Reading } from '../reading.js';
import type { ZipArchive } from '../zip/archive.js';
import { parseColor } from './property-reader.js';
import { visitTags, type Pieces, type Tag } from './xml.js';

export interface Settings {
  name?: string;
  /** From 1. Without one, that of the object above is used. */
  filament?: number;
}

/** A part of an object. Bambu Studio gives its component's `id`, and PrusaSlicer its triangles. */
export interface Volume extends Settings {
  id: number;
  range?: [first: number, last: number];
  /** Any but a `part` only steers the slicer. */
  role: 'part' | 'negative' | 'helper';
}

export interface ObjectSettings extends Settings {
  volumes: Volume[];
}

export interface SlicerProject {
  dialect: 'prusa' | 'bambu';
  /** By id in the root model part. */
  objects: Map<number, ObjectSettings>;
  filamentColors: (Vec4 | undefined)[];
}

function roleOf(type: string): Volume['role'] {
  if (/negative/i.test(type)) return 'negative';
  return /modifier|support/i.test(type) ? 'helper' : 'part';
}

async function readObjects(pieces: Pieces): Promise<SlicerProject['objects']> {
  const objects: SlicerProject['objects'] = new Map();
  let object: ObjectSettings | undefined;
  let volume: Volume | undefined;
  const readSetting = (tag: Tag, settings: Settings): void => {
    const [key, value = ''] = [tag.text('key'), tag.text('value')];
    if (key === 'name') settings.name = value;
    if (key === 'extruder' && /^[1-9]\d{0,2}$/.test(value)) settings.filament = Number(value);
    if (volume && key === 'volume_type') volume.role = roleOf(value);
    if (volume?.role === 'part' && key === 'modifier' && value === '1') volume.role = 'helper';
  };
  await visitTags(pieces, {
    open(tag) {
      if (tag.name === 'object') objects.set(tag.number('id'), (object = { volumes: [] }));
      else if (object && tag.name === 'metadata') readSetting(tag, volume ?? object);
      else if (object && (tag.name === 'part' || tag.name === 'volume')) {
        volume = { id: tag.number('id'), role: roleOf(tag.text('subtype') ?? '') };
        const [first, last] = [tag.number('firstid'), tag.number('lastid')];
        if (first >= 0 && last >= first) volume.range = [Math.floor(first), Math.floor(last)];
        object.volumes.push(volume);
      }
    },
    close(name) {
      if (name === 'part' || name === 'volume' || name === 'object') volume = undefined;
      if (name === 'object') object = undefined;
    },
  });
  return objects;
}

/** In PrusaSlicer an extruder's colour, where it has one, stands in for its filament's. */
function prusaColors(config: string): SlicerProject['filamentColors'] {
  const [extruders, filaments] = ['extruder', 'filament'].map((key) => {
    const list = new RegExp(`^; ${key}_colour =(.*)`, 'm').exec(config)?.[1] ?? '';
    return list.split(';').map((color) => parseColor(color.replaceAll('"', '')));
  });
  const length = Math.max(extruders.length, filaments.length);
  return Array.from({ length }, (_, index) => extruders[index] ?? filaments[index]);
}

function bambuColors(config: string, reading: Reading): SlicerProject['filamentColors'] {
  try {
    const colors: unknown = JSON.parse(config).filament_colour;
    return [colors].flat().map((color) => parseColor(String(color)));
  } catch {
    reading.warn('left-out', 'its project settings are not JSON, so its filament colours are lost');
    return [];
  }
}

/** Empty for a file that no slicer wrote. */
export async function readProject(archive: ZipArchive, reading: Reading): Promise<SlicerProject> {
  const [bambuObjects, bambuConfig, prusaObjects, prusaConfig] = [
    'model_settings',
    'project_settings',
    'Slic3r_PE_model',
    'Slic3r_PE',
  ].map((name) => archive.find(`Metadata/${name}.config`));
  const [objects, config] = [bambuObjects ?? prusaObjects, bambuConfig ?? prusaConfig];
  const text = new TextDecoder().decode(config && (await archive.unpack(config)));
  return {
    dialect: bambuObjects || bambuConfig ? 'bambu' : 'prusa',
    objects: await readObjects(objects ? archive.pieces(objects) : []),
    filamentColors: bambuConfig ? bambuColors(text, reading) : prusaColors(text),
  };
}
