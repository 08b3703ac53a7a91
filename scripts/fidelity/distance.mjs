// The measure that the reference renders' README defines.
import sharp from 'sharp';

const WIDTH = 256;
const GREY = 128;
const LEAST_ALPHA = 8;

/** An encoded image as RGBA bytes, 256 px wide. `aspect` is its width over its height. */
export async function shrink(image, aspect) {
  const height = Math.round(WIDTH / aspect);
  const data = await sharp(image)
    .ensureAlpha()
    .resize(WIDTH, height, { kernel: 'mitchell', fit: 'fill', fastShrinkOnLoad: false })
    .raw()
    .toBuffer();
  return { data, width: WIDTH, height };
}

function overGrey({ data }, pixel, channel) {
  const alpha = data[4 * pixel + 3] / 255;
  return data[4 * pixel + channel] * alpha + GREY * (1 - alpha);
}

function differenceAt(a, b, pixel, channel) {
  return overGrey(a, pixel, channel) - overGrey(b, pixel, channel);
}

/** The root mean square of the sRGB differences, over the pixels that either picture covers. */
export function distance(a, b) {
  let sum = 0;
  let count = 0;
  for (let pixel = 0; pixel < a.width * a.height; pixel++) {
    if (Math.max(a.data[4 * pixel + 3], b.data[4 * pixel + 3]) < LEAST_ALPHA) continue;
    for (const channel of [0, 1, 2]) sum += differenceAt(a, b, pixel, channel) ** 2;
    count += 3;
  }
  return Math.sqrt(sum / Math.max(count, 1));
}

/** A PNG that is grey where the two agree, lighter where `a` is lighter and darker where darker. */
export function differencePicture(a, b) {
  const { width, height } = a;
  const data = new Uint8ClampedArray(3 * width * height).map(
    (_, i) => GREY + 3 * differenceAt(a, b, Math.floor(i / 3), i % 3),
  );
  return sharp(data, { raw: { width, height, channels: 3 } })
    .png()
    .toBuffer();
}
