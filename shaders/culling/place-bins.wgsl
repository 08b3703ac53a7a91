#include "lists.wgsl"

// Shares out the index buffer. It runs before each of the two runs of `filterTriangles`. If there is
// room for every triangle of the records, the first run writes; otherwise it counts the survivors.

fn binCount() -> u32 {
  return arrayLength(&counters.tallies) / 2u - 1u;
}

// Returns how many triangles they have.
fn sumRecords() -> u32 {
  var records = 0u;
  var triangles = 0u;
  for (var bin = 0u; bin < binCount(); bin++) {
    let tally = &counters.tallies[tallyOf(bin)];
    let count = atomicLoad(&(*tally).records);
    let room = binAt(bin).recordRoom;
    (*tally).recordsBefore = records;
    records += min(count, room);
    triangles += atomicLoad(&(*tally).triangles);
    if (count > room) {
      counters.totals[phase.late].overflowed = 1u;
    }
  }
  counters.tallies[tallyOf(binCount())].recordsBefore = records;
  return triangles;
}

fn shareIndices() {
  let totals = &counters.totals[phase.late];
  var used = 0u;
  for (var bin = 0u; bin < binCount(); bin++) {
    let tally = &counters.tallies[tallyOf(bin)];
    let triangles = atomicLoad(&(*tally).triangles);
    (*totals).wanted += triangles;
    if (used + triangles * 3u <= arrayLength(&indices)) {
      (*tally).indexed = 1u;
      (*tally).firstIndex = used;
      used += triangles * 3u;
    } else {
      let count = counters.tallies[tallyOf(bin + 1u)].recordsBefore - (*tally).recordsBefore;
      let first = UNINDEXED + (binAt(bin).firstRecord << CORNER_BITS);
      (*tally).unindexed = array<u32, 4>(MESHLET_SIZE * 3u, count, first, 0u);
      atomicAdd(&(*totals).drawn, count * MESHLET_SIZE);
    }
  }
}

@compute @workgroup_size(1)
fn placeBins() {
  let step = &counters.totals[phase.late].step;
  if (*step == WRITE) {
    *step = DONE;
  } else if (*step == COUNT || sumRecords() * 3u <= arrayLength(&indices)) {
    shareIndices();
    *step = WRITE;
  } else {
    for (var bin = 0u; bin < binCount(); bin++) {
      atomicStore(&counters.tallies[tallyOf(bin)].triangles, 0u);
    }
    *step = COUNT;
  }
}
