import type { WebGLRenderer } from 'three';

/** A view that has moved alone for this many frames is likely to go on. */
const FRAMES_BEFORE_LOAN = 4;

/**
 * WebKit on Linux blanks an accelerated canvas whenever its box is made anew, as it is after any
 * change of a slot, until it is next drawn on. It does not accelerate one that is read often.
 */
const SHOWN_CANVAS: CanvasRenderingContext2DSettings = {
  willReadFrequently: navigator.vendor.startsWith('Apple') && navigator.platform.includes('Linux'),
};

/** One frame of a view. */
export interface Picture {
  to: HTMLCanvasElement;
  /** The share of that canvas's width and height to draw at. */
  scale: number;
  moving: boolean;
  /** Draws in the shared canvas's bottom left corner. It may be called again, and says if it cannot. */
  draw(width: number, height: number): boolean;
}

/**
 * The context's canvas, from which each view's picture is copied to the view's own. The copy is dear,
 * so a view that moves alone borrows this canvas instead, until it rests or another view draws.
 */
export class SharedCanvas {
  readonly #element: HTMLCanvasElement;
  /** The longest side that it can have. */
  readonly maxSize: number;
  /** It stays as large as the largest view, since resizing it is slow. */
  readonly #sizes = new Map<object, [number, number]>();
  #lastView?: object;
  #framesAlone = 0;
  #loan?: Picture;

  constructor(private readonly renderer: WebGLRenderer) {
    const gl = renderer.getContext();
    this.#element = renderer.domElement;
    this.maxSize = gl.getParameter(gl.MAX_RENDERBUFFER_SIZE);
  }

  isLentTo(view: object): boolean {
    return this.#loan !== undefined && view === this.#lastView;
  }

  show(view: object, picture: Picture): void {
    const { to } = picture;
    const element = this.#element;
    const whole = this.#sizeOf(to, 1);
    // A resize has cleared the view's own canvas, which must always have a picture to fall back on.
    const sameSize = `${whole}` === `${this.#sizes.get(view)}`;
    const goesOn =
      picture.moving && sameSize && view === this.#lastView && to.ownerDocument === document;
    if (view !== this.#lastView || to !== this.#loan?.to) this.#recall(view !== this.#lastView);
    this.#framesAlone = goesOn ? this.#framesAlone + 1 : 0;
    this.#lastView = view;
    this.#sizes.set(view, whole);
    if (this.#framesAlone < FRAMES_BEFORE_LOAN || !to.isConnected) {
      this.#recall(false);
      return this.#copy(picture);
    }
    if (!this.#loan) {
      element.className = to.className;
      to.after(element);
      to.style.opacity = '0';
    }
    this.#loan = picture;
    const size = this.#sizeOf(to, picture.scale);
    this.#resize(...size);
    picture.draw(...size);
  }

  /** Ends any loan, and leaves the borrower's picture on its own canvas. */
  recall(): void {
    this.#recall(true);
    this.#framesAlone = 0;
  }

  /** Has the view's next pictures copied, so that its own canvas is not left with an older scene. */
  interrupt(view: object): void {
    if (view === this.#lastView) this.#framesAlone = 0;
  }

  /** Has `draw` make a picture for a canvas that is not on screen. `forget` that when done. */
  read(to: CanvasRenderingContext2D, draw: (width: number, height: number) => void): void {
    const { width, height } = to.canvas;
    this.recall();
    this.#sizes.set(to, [width, height]);
    this.#fit();
    draw(width, height);
    this.#blit(to, width, height);
  }

  /** Frees the room that was kept for a view. */
  forget(view: object): void {
    if (view === this.#lastView) {
      this.recall();
      this.#lastView = undefined;
    }
    this.#sizes.delete(view);
    if (!this.#loan) this.#fit();
  }

  #recall(redraw: boolean): void {
    const loan = this.#loan;
    if (!loan) return;
    this.#loan = undefined;
    // The borrower may have taken it to another window, whose closing would end the context.
    document.adoptNode(this.#element);
    loan.to.style.removeProperty('opacity');
    // The browser cleared the canvas when it showed it.
    if (redraw) this.#copy(loan);
  }

  #copy({ to, scale, draw }: Picture): void {
    const size = this.#sizeOf(to, scale);
    this.#fit();
    if (draw(...size)) this.#blit(to.getContext('2d', SHOWN_CANVAS)!, ...size);
  }

  #blit(to: CanvasRenderingContext2D, width: number, height: number): void {
    const from = this.#element;
    // Stretching would blend in whatever an earlier picture left above this one and to its right.
    const inset = width < to.canvas.width ? 0.5 : 0;
    to.globalCompositeOperation = 'copy';
    to.drawImage(
      from,
      0,
      from.height - height + inset,
      width - inset,
      height - inset,
      0,
      0,
      to.canvas.width,
      to.canvas.height,
    );
  }

  #sizeOf({ width, height }: HTMLCanvasElement, scale: number): [number, number] {
    const share = scale * Math.min(this.maxSize / Math.max(width, height), 1);
    return [Math.ceil(width * share), Math.ceil(height * share)];
  }

  #fit(): void {
    let [width, height] = [1, 1];
    for (const size of this.#sizes.values())
      [width, height] = [Math.max(width, size[0]), Math.max(height, size[1])];
    this.#resize(width, height);
  }

  #resize(width: number, height: number): void {
    const element = this.#element;
    if (width !== element.width || height !== element.height)
      this.renderer.setSize(width, height, false);
  }
}
