/** Every other round runs backwards, so that a machine which drifts favours nobody. */
export const orderInRound = (viewers, round) => (round % 2 ? viewers.toReversed() : viewers);

function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

const TIMES = [
  'ms',
  'colourMs',
  'scriptMs',
  'loadEventMs',
  'firstSettledMs',
  'longestTaskMs',
  'coldMs',
  'steadyAtMs',
];

/** The first round's details, the median of each time, and the faults of all rounds. */
export function combineRounds(rounds) {
  const valuesOf = (key) => rounds.flatMap((round) => round[key] ?? []);
  const result = { ...rounds[0], problems: valuesOf('problems'), error: valuesOf('error')[0] };
  for (const key of TIMES) if (valuesOf(key).length > 0) result[key] = median(valuesOf(key));
  if (rounds.length > 1) result.runs = valuesOf('ms');
  return result;
}
