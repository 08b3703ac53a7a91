import { asList, asObject } from '../../formats/gltf/schema.js';
import { absolute } from './absolute-url.js';
import type { ViewerStage } from './viewer-stage.js';

/** A glTF that requires any other extension would fail there, or come without its images. */
const EXTENSIONS =
  /^KHR_(materials_\w+|texture_transform|draco_mesh_compression|mesh_quantization)$/;
/** After any other error, such as one of CORS or of the GPU, Scene Viewer may still succeed. */
const FILE_FAULTS = /^(not-a-model|invalid-model|unsupported-version)$/;
const OTHER_FORMATS = /\.(fbx|obj|stl|ply|usd[acz]?|3mf|ste?p|ige?s|zip|splat|spz|sog|la[sz])$/i;

/** The URL of the element's model, if that is a glTF which Scene Viewer can fetch and read. */
export function sceneViewerFile(stage: ViewerStage): URL | undefined {
  const { values, given, model, loaded, error } = stage;
  if (error && FILE_FAULTS.test(error.code)) return undefined;
  const url = absolute((given?.src === values.src ? given.url : values.src) ?? null);
  // Scene Viewer is another app, so it cannot read a blob or a data URL.
  if (!url || !/^https?:/.test(url.protocol)) return undefined;
  // Until the file is here, its name is all that there is to go by.
  if (!loaded || !model) return OTHER_FORMATS.test(url.pathname) ? undefined : url;
  const { gltfJson, unpacked } = model.data;
  const required = asList(asObject(gltfJson).extensionsRequired);
  return gltfJson && !unpacked && required.every((name) => EXTENSIONS.test(`${name}`))
    ? url
    : undefined;
}
