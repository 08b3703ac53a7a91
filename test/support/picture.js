import { executeServerCommand } from '@web/test-runner-commands';

/** RGBA bytes with straight alpha. */
export class Picture {
  constructor(image) {
    this.image = image;
    this.width = image.width;
    this.height = image.height;
    this.data = image.data;
  }

  static async fromBlob(blob) {
    const bitmap = await createImageBitmap(blob, { colorSpaceConversion: 'none' });
    const context = new OffscreenCanvas(bitmap.width, bitmap.height).getContext('2d', {
      willReadFrequently: true,
    });
    context.drawImage(bitmap, 0, 0);
    return new Picture(context.getImageData(0, 0, bitmap.width, bitmap.height));
  }

  /** What a `<taos-model>` shows once it has settled. */
  static async of(element) {
    await element.whenSettled();
    return Picture.fromBlob(await element.toBlob());
  }

  /** The pixel at fractions of the width and height, from the top left. */
  at(u = 0.5, v = 0.5) {
    return this.pixel(Math.floor(u * this.width), Math.floor(v * this.height));
  }

  pixel(x, y) {
    const start = (y * this.width + x) * 4;
    return [...this.data.subarray(start, start + 4)];
  }

  /** The share of the picture that is drawn on, weighted by alpha. */
  get coverage() {
    let sum = 0;
    for (let i = 3; i < this.data.length; i += 4) sum += this.data[i];
    return sum / 255 / (this.width * this.height);
  }

  /** The root mean square of the differences in all four channels, from 0 to 255. */
  distanceTo(other) {
    const sum = this.data.reduce((total, value, i) => total + (value - other.data[i]) ** 2, 0);
    return Math.sqrt(sum / this.data.length);
  }

  /** Writes out/pictures/<name>.png. */
  async save(name) {
    const canvas = document.createElement('canvas');
    canvas.width = this.width;
    canvas.height = this.height;
    canvas.getContext('2d', { willReadFrequently: true }).putImageData(this.image, 0, 0);
    await executeServerCommand('save-picture', { name, base64: canvas.toDataURL().split(',')[1] });
    return this;
  }
}

export function linearToByte(value) {
  const clamped = Math.min(Math.max(value, 0), 1);
  return 255 * (clamped <= 0.0031308 ? 12.92 * clamped : 1.055 * clamped ** (1 / 2.4) - 0.055);
}

export function byteToLinear(byte) {
  const value = byte / 255;
  return value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4;
}
