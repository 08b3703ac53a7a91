import { TimeSlicer } from '../../../base/time-slicer.js';
import type { Change, Place } from '../child-element.js';
import type { Driver, DriverClass } from './driver.js';

/** An element's driver class, or why that could not be fetched. Undefined while it is on its way. */
type ClassFinder = (element: HTMLElement) => DriverClass | string | undefined;

const drivers = new WeakMap<HTMLElement, Driver>();
/** Elements that are left out, each with the one, itself or an ancestor, whose class is missing. */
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

/** Takes up again the elements whose missing class has come after all. */
function recallStranded(changes: Map<HTMLElement, Change>, classOf: ClassFinder): void {
  for (const [element, cause] of stranded) {
    if (typeof classOf(cause) === 'string') continue;
    stranded.delete(element);
    changes.set(element, { moved: true, names: new Set() });
  }
}

/** Works off `changes`. It may leave some, to give the page a turn or for want of a driver. */
export async function applyChanges(
  changes: Map<HTMLElement, Change>,
  placeOf: (element: HTMLElement) => Place,
  classOf: ClassFinder,
): Promise<void> {
  recallStranded(changes, classOf);
  const elements = [...changes.keys()];
  // Last first, since a scene node finds its last child soonest.
  for (const element of elements.toReversed()) {
    if (element.isConnected) continue;
    changes.delete(element);
    stranded.delete(element);
    dropDriver(element);
  }

  /** Parents go first, since their children hang on them. */
  const apply = (element: HTMLElement): boolean => {
    const change = changes.get(element);
    if (!change) return true;
    const place = placeOf(element);
    const Class = classOf(element);
    if (!Class || (place.parent && !apply(place.parent))) return false;
    changes.delete(element);
    stranded.delete(element);
    if (typeof Class === 'string') {
      const message = `<${element.localName}> cannot be shown: ${Class}`;
      place.stage?.warn({ code: 'network', message });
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
  for (const element of elements) {
    // Only new elements may wait: changes to those on screen belong in one frame.
    if (!drivers.has(element) && slicer.due) return slicer.pause();
    apply(element);
  }
}
