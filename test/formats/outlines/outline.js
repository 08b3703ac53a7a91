import sharp from 'sharp';

/** Two rasterizers may disagree on whether anything this faint is there. */
const FAINT = 16;

/** The pixels that a picture covers. */
export class Outline {
  static async fromDataUrl(url) {
    const png = Buffer.from(url.split(',')[1], 'base64');
    const image = sharp(png).ensureAlpha().extractChannel('alpha');
    const { data, info } = await image.raw().toBuffer({ resolveWithObject: true });
    return Object.assign(new Outline(), { png, alphas: data, width: info.width });
  }

  get area() {
    return this.alphas.filter((alpha) => alpha > FAINT).length;
  }

  /** How many of its pixels are more than one pixel from anything in `other`. */
  pixelsBeyond(other) {
    const { alphas, width } = this;
    const isNear = (at) =>
      [-1, 0, 1].some((dx) => {
        const x = (at % width) + dx;
        return x >= 0 && x < width && [-width, 0, width].some((dy) => other.alphas[at + dx + dy]);
      });
    return alphas.filter((alpha, at) => alpha > FAINT && !isNear(at)).length;
  }
}
