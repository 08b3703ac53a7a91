import type { Reading } from '../reading.js';
import type { Beam, ModelObject } from './resources.js';
import type { Tag } from './xml.js';

/** About what a beam takes in memory. */
const BEAM_BYTES = 256;

function radiusOf(tag: Tag, name: string, absent: number): number {
  const radius = tag.number(name, absent);
  return radius > 0 && radius < 1e30 ? radius : 0;
}

/** Reads the beams and balls of one `<beamlattice>` into its object. */
export class LatticeReader {
  readonly #radius: number;
  readonly #cap: string;
  readonly #ballMode: string;
  readonly #ballRadius: number;
  readonly #pid: number;
  readonly #pindex: number;
  readonly #balls = new Map<number, Beam>();

  constructor(
    tag: Tag,
    private readonly object: ModelObject,
    /** The checked vertex index in an attribute of the tag that is being visited. */
    private readonly vertexOf: (attribute: string) => number,
    private readonly reading: Reading,
  ) {
    this.#radius = radiusOf(tag, 'radius', 0);
    this.#cap = tag.text('cap') ?? 'sphere';
    this.#ballMode = tag.text('ballmode') ?? 'none';
    this.#ballRadius = radiusOf(tag, 'ballradius', 0);
    this.#pid = tag.number('pid', object.pid);
    this.#pindex = tag.number('pindex', object.pindex);
    if ((tag.text('clippingmode') ?? 'none') !== 'none') {
      reading.warn('left-out', 'a beam lattice is shown whole, not clipped to its mesh');
    }
  }

  open(tag: Tag): void {
    if (tag.name === 'beam') this.#beam(tag);
    else if (tag.name === 'ball' && this.#ballMode !== 'none') {
      const ball = this.#ballAt(this.vertexOf('vindex'));
      for (const end of ball.ends) end[1] = radiusOf(tag, 'r', this.#ballRadius);
      ball.pid = tag.number('pid', this.#pid);
      ball.pindex = tag.number('p', this.#pindex);
    }
  }

  #beam(tag: Tag): void {
    const first = radiusOf(tag, 'r1', this.#radius);
    const ends = [1, 2].map((end): Beam['ends'][number] => [
      this.vertexOf(`v${end}`),
      radiusOf(tag, `r${end}`, first),
      (tag.text(`cap${end}`) ?? this.#cap) !== 'butt',
    ]);
    this.#add({ ends, pid: tag.number('pid', this.#pid), pindex: tag.number('p1', this.#pindex) });
    if (this.#ballMode === 'all') for (const [vertex] of ends) this.#ballAt(vertex);
  }

  #ballAt(vertex: number): Beam {
    let ball = this.#balls.get(vertex);
    if (!ball) {
      const end: Beam['ends'][number] = [vertex, this.#ballRadius, true];
      this.#add((ball = { ends: [end, end], pid: this.#pid, pindex: this.#pindex }));
      this.#balls.set(vertex, ball);
    }
    return ball;
  }

  #add(beam: Beam): void {
    this.reading.reserve(BEAM_BYTES);
    this.object.beams.push(beam);
  }
}
