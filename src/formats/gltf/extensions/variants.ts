import type { TextureImage } from '../../../scene/texture.js';
import type { ReadContext } from '../../model-reader.js';
import { stallError } from '../../watchdog.js';
import type { GltfExtension } from '../extension.js';
import type { GltfFile } from '../gltf-file.js';
import { imagesOfVariants, proceedWithoutVariants } from '../read-early.js';
import type { GltfReading } from '../read-gltf.js';
import { asList, asObject, asText, extensionOf, isIndex } from '../schema.js';

const NAME = 'KHR_materials_variants';

const variantsOf = (file: GltfFile): unknown[] => asList(extensionOf(file.json, NAME)?.variants);

/** The model is handed over without the image. Whoever decodes it waits, unless it stalls. */
function leaveToArrive(image: TextureImage, context: ReadContext): void {
  if (!context.awaited.delete(image)) return;
  let files: ReadContext['files'] | undefined = context.files;
  const ended = (): void => (files = undefined);
  context.imageLoads.get(image)!.then(ended, ended);
  context.imageLoads.delete(image);
  const decode = image.decode.bind(image);
  image.decode = (target) => {
    void files?.whenStalled().then(() => files && target.onStall?.(stallError(image.name).message));
    return decode(target);
  };
}

const readingEarly = new WeakSet<GltfReading>();

export default {
  primitive(json, plan, file) {
    const count = variantsOf(file).length;
    for (const mapping of asList(extensionOf(json, NAME)?.mappings).map(asObject)) {
      const material = file.optionalIndex('materials', mapping.material, plan.place);
      if (material === undefined) continue;
      for (const variant of asList(mapping.variants)) {
        if (isIndex(variant, count)) (plan.variantMaterials ??= new Map()).set(variant, material);
        else file.leftOut(plan.place, 'it names a variant that does not exist');
      }
    }
  },
  slow(reading, proceed) {
    if (!reading.binaryChunk || readingEarly.has(reading)) return;
    readingEarly.add(reading);
    // After a failure the whole file is waited for, and its reading tells what is wrong.
    proceedWithoutVariants(reading, proceed).catch(() => {});
  },
  finish(file, model) {
    model.variants = variantsOf(file).map(
      (json, index) => asText(asObject(json).name) || `variant_${index}`,
    );
    for (const image of imagesOfVariants(model)) leaveToArrive(image, file.context);
  },
} satisfies GltfExtension;
