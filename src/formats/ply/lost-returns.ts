// Git and FTP turn CR LF into LF in a file that they take for text, as a PLY's header makes them.
// In binary data each lost byte shifts all the rows after it.
import type { Sliced } from '../../base/sliced.js';
import type { StreamScanner } from '../polygons/stream-scanner.js';
import type { Reading } from '../reading.js';
import type { Element, Header } from './header.js';

const LINE_FEED = 10;
/** Each conversion takes one more CR from before an LF. Four would leave floats in step. */
const MAX_LOST_IN_A_ROW = 3;
const ROWS_OF_EVIDENCE = 4;
/** A sound file has some absurd floats too, such as the rounding error in a zero. */
const MARGIN = 0.5;
const ROWS_BETWEEN_PAUSES = 4096;

function rowSizeOf({ properties }: Element): number {
  return properties.reduce((sum, { type, lengthType }) => sum + (lengthType ? NaN : type.size), 0);
}

/**
 * The rows of a point cloud that lost no byte. Floats read out of step are absurd, which shows
 * where to step back. Gives nothing unless the steps explain exactly the bytes that are missing.
 */
function* intactRows(
  data: Uint8Array,
  element: Element,
  littleEndian: boolean,
): Sliced<Uint8Array | undefined> {
  const view = new DataView(data.buffer, data.byteOffset, data.length);
  const size = rowSizeOf(element);
  /** Counts the absurd floats in the rows from `at` on. Later rows count less: they may be hurt too. */
  const absurdity = (at: number): number => {
    let sum = 0;
    for (let row = 0; row < ROWS_OF_EVIDENCE && at + size <= data.length; row++) {
      for (const { type } of element.properties) {
        const value = Math.abs(type.read(view, at, littleEndian));
        const isFloat = type.full === 1;
        if (isFloat && value !== 0 && !(value > 1e-8 && value < 1e8)) sum += 4 ** -row;
        at += type.size;
      }
    }
    return sum;
  };
  const lostIn = (at: number): number => {
    const end = at + size;
    if (!data.subarray(at, end).includes(LINE_FEED)) return 0;
    if (end > data.length) return Math.min(end - data.length, MAX_LOST_IN_A_ROW);
    let best = 0;
    for (let lost = 1; lost <= Math.min(MAX_LOST_IN_A_ROW, size - 1); lost++) {
      if (absurdity(end - lost) + MARGIN < absurdity(end - best)) best = lost;
    }
    return best;
  };

  const intact = new Uint8Array(data.length);
  let filled = 0;
  let at = 0;
  for (let row = 1; row <= element.count && at <= data.length; row++) {
    const lost = lostIn(at);
    if (lost === 0) {
      intact.set(data.subarray(at, at + size), filled);
      filled += size;
    }
    at += size - lost;
    if (row % ROWS_BETWEEN_PAUSES === 0) yield;
    if (row === element.count && at === data.length) return intact.subarray(0, filled);
  }
}

/** For a binary point cloud with this damage, corrects its count and leaves the scanner what is sound. */
export function* salvageCloud(
  scanner: StreamScanner,
  { format, elements }: Header,
  vertices: Element,
  context: Reading,
): Sliced {
  const size = rowSizeOf(vertices);
  const isCloud = elements.every((element) => element === vertices || element.count === 0);
  if (format === 'ascii' || !isCloud || !(scanner.leastLeft < vertices.count * size)) return;
  // Only its end shows whether it is short.
  if (scanner.lacks(vertices.count * size)) yield;
  const data = scanner.bytes.subarray(scanner.at);
  if (data.length >= vertices.count * size) return;
  const intact = yield* intactRows(data, vertices, format === 'binary_little_endian');
  if (!intact) return;
  const ruined = vertices.count - intact.length / size;
  vertices.count -= ruined;
  const cause = `its line endings were converted as if it were text, which ruined ${ruined} points`;
  context.warn('repaired', `${cause}. Store and send it as binary`);
  scanner.moveTo(intact);
}
