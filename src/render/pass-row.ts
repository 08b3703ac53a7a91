import type { Frame, Phase } from './frame.js';
import type { Pass } from './pass.js';
import type { Inputs, Outputs, ResourceName, Resources } from './resources.js';

/** `essential`: no frame is drawn without it. */
export type Tier =
  | 'essential'
  /** Frames wait for it, but go on without it if its code fails or the GPU rejects it. */
  | 'effect'
  /** It loads after the first picture, and joins in when it is ready. */
  | 'refinement';

type PassClass<In, Out> = new (frame: Frame) => Pass<In, Out>;

interface Row<Needed, Optional, Made, Class> {
  /** Also names it in warnings. */
  name: string;
  /** `essential` by default. */
  tier?: Tier;
  /** Whether the scene and settings call for it. changes.ts must watch whatever this reads. */
  when?(frame: Frame): boolean;
  /** The frames that it draws in. By default, those that add to the picture. */
  phases?: readonly Phase[];
  /** It is left out unless earlier rows make all that it reads and draws to. */
  reads?: readonly Needed[];
  drawsTo?: readonly Needed[];
  mayRead?: readonly Optional[];
  /** What its `plan` returns. */
  makes?: readonly Made[];
  /** The row that sits out each frame that this one draws in. */
  replaces?: string;
  /** It may draw beyond the bounds of the meshes. */
  fillsFrame?: boolean;
  /** The class, for a pass that a plain model's first picture needs. Any other has `load`. */
  pass?: Class;
  load?(): Promise<{ default: Class }>;
}

export type PassRow = Row<
  ResourceName,
  ResourceName,
  ResourceName,
  PassClass<Resources, Partial<Resources> | void>
>;

/** Has the compiler check a row's inputs and outputs against those of its pass. */
export function row<
  const Needed extends ResourceName = never,
  const Optional extends ResourceName = never,
  const Made extends ResourceName = never,
>(
  entry: Row<
    Needed,
    Optional,
    Made,
    NoInfer<PassClass<Inputs<Needed, Optional>, [Made] extends [never] ? void : Outputs<Made>>>
  >,
): PassRow {
  return entry as PassRow;
}
