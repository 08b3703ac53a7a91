import { TimeSlicer } from '../../../base/time-slicer.js';
import type { Change, Place } from '../child-element.js';
import type { DriverSource } from '../driver-source.js';
import type { Driver, DriverClass } from './driver.js';

type SourceFinder = (element: HTMLElement) => DriverSource;

const drivers = new WeakMap<HTMLElement, Driver>();
/** Maps each element that cannot be shown to the one, itself or an ancestor, with no driver. */
const stranded = new Map<HTMLElement, HTMLElement>();

function dropDriver(element: HTMLElement): void {
  const driver = drivers.get(element);
  drivers.delete(element);
  driver?.dispose();
  driver?.stage.invalidate();
}

function applyChange(element: HTMLElement, change: Change, place: Place, Class: DriverClass): void {
  const { stage } = place;
  if (drivers.get(element)?.stage !== stage) dropDriver(element);
  if (!stage) return;

  const known = drivers.get(element);
  const driver = known ?? new Class(element, stage);
  drivers.set(element, driver);
  const changed = driver.read(known ? change.names : element.getAttributeNames());
  if (change.moved || !known) {
    driver.attach(place.parent && drivers.get(place.parent));
    changed.add('parent');
  }
  driver.update(changed);
  stage.invalidate();
}

/** Takes up again the elements whose missing class is being fetched anew. */
function recallStranded(changes: Map<HTMLElement, Change>, sourceOf: SourceFinder): void {
  for (const [element, cause] of stranded) {
    if (sourceOf(cause).state === 'failed') continue;
    stranded.delete(element);
    changes.set(element, { moved: true, names: new Set() });
  }
}

/**
 * Applies `changes`, except those whose code is on its way. Returns false if it stopped early,
 * to give the page a turn.
 */
export function applyChanges(
  changes: Map<HTMLElement, Change>,
  placeOf: (element: HTMLElement) => Place,
  sourceOf: SourceFinder,
): boolean {
  recallStranded(changes, sourceOf);
  const elements = [...changes.keys()];
  // Last first, since a scene node finds its last child soonest.
  for (const element of [...elements].reverse()) {
    if (element.isConnected) continue;
    changes.delete(element);
    stranded.delete(element);
    dropDriver(element);
  }
  const incompleteStages = new Set(
    elements
      .filter((element) => sourceOf(element).state === 'fetching')
      .map((element) => placeOf(element).stage),
  );

  /** Parents go first, since their children hang on them. */
  const apply = (element: HTMLElement): boolean => {
    const change = changes.get(element);
    if (!change) return true;
    const place = placeOf(element);
    const { Class, state, reason, fetch } = sourceOf(element);
    if (!Class && state !== 'failed') return false;
    if (!drivers.has(element) && incompleteStages.has(place.stage)) return false;
    if (place.parent && !apply(place.parent)) return false;
    changes.delete(element);
    stranded.delete(element);
    if (!Class) {
      const message = `<${element.localName}> cannot be shown: ${reason}`;
      place.stage?.warn({ code: 'network', message });
      place.stage?.retryLater(fetch);
      stranded.set(element, element);
      return true;
    }
    const cause = place.parent && stranded.get(place.parent);
    if (cause) stranded.set(element, cause);
    try {
      if (cause) dropDriver(element);
      else applyChange(element, change, place, Class);
    } catch (error) {
      reportError(error);
    }
    return true;
  };

  const slicer = new TimeSlicer();
  const before = changes.size;
  for (const element of elements) {
    // Only new elements may wait: changes to those on screen belong in one frame.
    if (!drivers.has(element) && changes.size < before && slicer.due) return false;
    apply(element);
  }
  return true;
}
