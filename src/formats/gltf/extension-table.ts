import { lazy } from '../../base/lazy.js';
import type { Sliced } from '../../base/sliced.js';
import { MATERIAL_PROPERTIES } from '../../scene/material-table.js';
import { FLOAT } from './accessors.js';
import type { GltfExtension } from './extension.js';
import { otherImage } from './extensions/other-image.js';
import textureTransform from './extensions/texture-transform.js';
import unlit from './extensions/unlit.js';
import type { GltfFile } from './gltf-file.js';
import { asList, asObject, asText, type Json } from './schema.js';

type Row = GltfExtension | (() => Promise<{ default: GltfExtension }>);

/** Where two rows answer the same question, the first wins. */
const EXTENSIONS: Record<string, Row> = {
  KHR_texture_basisu: () => lazy(() => import('./extensions/basisu.js')),
  EXT_texture_webp: otherImage('EXT_texture_webp'),
  EXT_texture_avif: otherImage('EXT_texture_avif'),
  KHR_texture_transform: textureTransform,
  KHR_materials_unlit: unlit,
  KHR_materials_pbrSpecularGlossiness: () =>
    lazy(() => import('./extensions/specular-glossiness.js')),
  KHR_materials_variants: () => lazy(() => import('./extensions/variants.js')),
  KHR_meshopt_compression: () => lazy(() => import('./extensions/meshopt.js')),
  EXT_meshopt_compression: () => lazy(() => import('./extensions/meshopt.js')),
  KHR_draco_mesh_compression: () => lazy(() => import('./extensions/draco.js')),
  // Any accessor may hold any type of number.
  KHR_mesh_quantization: {},
  EXT_mesh_gpu_instancing: () => lazy(() => import('./extensions/instancing.js')),
  KHR_lights_punctual: () => lazy(() => import('./extensions/lights.js')),
  KHR_node_visibility: () => lazy(() => import('./extensions/visibility.js')),
  // Comes with the animations.
  KHR_animation_pointer: {},
  KHR_xmp_json_ld: () => lazy(() => import('./extensions/xmp.js')),
  KHR_xmp: () => lazy(() => import('./extensions/xmp.js')),
};

/**
 * Parts of core glTF that many files do without, and colours from glTF 1.0.
 * Animations come last: they name the others.
 */
const OPTIONAL_PARTS: [isUsed: (file: GltfFile) => unknown, Row][] = [
  [
    (file) =>
      file
        .list('materials')
        .some(({ extensions }) =>
          /KHR_(materials_common|techniques?_webgl)/.test(Object.keys(asObject(extensions)).join()),
        ),
    () => lazy(() => import('./extensions/old-materials.js')),
  ],
  [
    (file) => file.list('accessors').some(({ sparse }) => sparse),
    () => lazy(() => import('./sparse.js')),
  ],
  [
    (file) =>
      file
        .list('accessors')
        .some(({ type, componentType }) => type !== 'SCALAR' && componentType !== FLOAT),
    () => lazy(() => import('./extensions/quantization.js')),
  ],
  [(file) => file.list('cameras').length, () => lazy(() => import('./cameras.js'))],
  [(file) => file.list('skins').length, () => lazy(() => import('./skins.js'))],
  [
    (file) => !file.context.options.skipAnimation && file.list('animations').length,
    () => lazy(() => import('./animations.js')),
  ],
];

export function isKnown(name: string): boolean {
  return (
    Object.hasOwn(EXTENSIONS, name) ||
    Object.values(MATERIAL_PROPERTIES).some(({ gltf }) => gltf?.startsWith(`extensions/${name}/`))
  );
}

/** Exporters forget to list what they use, so this looks for itself. */
function* extensionsPresent(file: GltfFile): Sliced<Set<string>> {
  const names = new Set(['KHR_texture_transform']);
  const note = ({ extensions }: Json): void => {
    for (const name in asObject(extensions)) names.add(name);
  };
  note(file.json);
  for (const list of ['bufferViews', 'materials', 'nodes', 'textures'] as const) {
    file.list(list).forEach(note);
    yield;
  }
  for (const mesh of file.list('meshes')) asList(mesh.primitives).map(asObject).forEach(note);
  return names;
}

export async function loadExtensions(file: GltfFile): Promise<GltfExtension[]> {
  const { json, context } = file;
  const unknownIn = (list: unknown): string[] =>
    asList(list)
      .map(asText)
      .filter((name) => name && !isKnown(name));
  const required = unknownIn(json.extensionsRequired);
  if (required.length > 0) {
    const { refuseIfNeeded } = await lazy(() => import('./required-extensions.js'));
    await context.run(refuseIfNeeded(file, required));
  }
  const present = await context.run(extensionsPresent(file));
  const named = [...required, ...asList(json.extensionsUsed), ...present];
  for (const name of unknownIn(named.slice(0, 1000))) {
    context.warn('unknown-extension', `${name} is not supported, and is ignored`);
  }
  const rows = [
    ...Object.entries(EXTENSIONS).filter(([name]) => present.has(name)),
    ...OPTIONAL_PARTS.filter(([isUsed]) => isUsed(file)),
  ];
  const loading = rows.map(async ([, row]) =>
    typeof row === 'function' ? (await row()).default : row,
  );
  return [...new Set(await Promise.all(loading))];
}
