import sharp from 'sharp';

const fade = (share) => share * share * (3 - 2 * share);
export const mix = (a, b, share) => a.map((value, i) => value + (b[i] - value) * share);

function hash(x, y) {
  let bits = Math.imul(x + 17, 0x27d4eb2d) ^ Math.imul(y + 91, 0x165667b1);
  bits = Math.imul(bits ^ (bits >>> 15), 0x85ebca6b);
  return ((bits ^ (bits >>> 13)) >>> 0) / 2 ** 32;
}

/** Fractal value noise from 0 to 1 that repeats over u and v, with whole numbers of cells. */
export function noise(u, v, columns, rows, octaves = 1) {
  const [x, y] = [u * columns, v * rows];
  const [left, top] = [Math.floor(x), Math.floor(y)];
  const row = (down) => [0, 1].map((right) => hash((left + right) % columns, (top + down) % rows));
  const [a, b] = mix(row(0), row(1), fade(y - top));
  const value = a + (b - a) * fade(x - left);
  return octaves > 1
    ? 0.55 * value + 0.45 * noise(u, v, columns * 2, rows * 2, octaves - 1)
    : value;
}

async function encode(image, format) {
  const options = {
    png: { compressionLevel: 9 },
    jpeg: { quality: 88, chromaSubsampling: '4:4:4' },
  };
  return {
    bytes: await image.toFormat(format, options[format]).toBuffer(),
    mimeType: `image/${format}`,
  };
}

/** An image from a function of (u, v) that gives three bytes. */
export function paint(width, height, colorAt, format = 'jpeg') {
  const pixels = new Uint8ClampedArray(width * height * 3);
  for (let i = 0; i < width * height; i++) {
    pixels.set(colorAt(((i % width) + 0.5) / width, (Math.floor(i / width) + 0.5) / height), i * 3);
  }
  return encode(sharp(pixels, { raw: { width, height, channels: 3 } }), format);
}

/** A repeating normal map. `heightAt(u, v)` is measured in texels. */
export function normalMap(width, height, heightAt, format = 'png') {
  const slope = (u, v, du, dv) =>
    (heightAt((u + du + 1) % 1, (v + dv + 1) % 1) - heightAt((u - du + 1) % 1, (v - dv + 1) % 1)) /
    2;
  const colorAt = (u, v) => {
    const normal = [-slope(u, v, 1 / width, 0), slope(u, v, 0, 1 / height), 1];
    return normal.map((value) => 127.5 + (127.5 * value) / Math.hypot(...normal));
  };
  return paint(width, height, colorAt, format);
}

/** SVG markup, with its view box stretched over the image. */
export class Drawing {
  constructor(width, height, viewBox, markup) {
    const size = `width="${width}" height="${height}" viewBox="${viewBox}" preserveAspectRatio="none"`;
    this.image = sharp(
      Buffer.from(`<svg xmlns="http://www.w3.org/2000/svg" ${size}>${markup}</svg>`),
    ).removeAlpha();
  }

  toPng() {
    return encode(this.image, 'png');
  }

  /** Reads the drawing as heights: white stands `depth` texels above black. */
  async toNormalMap(depth) {
    const { data, info } = await this.image
      .blur(1.1)
      .extractChannel(0)
      .raw()
      .toBuffer({ resolveWithObject: true });
    const { width, height } = info;
    return normalMap(
      width,
      height,
      (u, v) => (data[Math.floor(v * height) * width + Math.floor(u * width)] / 255) * depth,
    );
  }
}
