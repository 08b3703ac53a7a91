import type { Vec3, Vec4 } from '../../base/vectors.js';
import type { PropertyName, SlotName } from '../../scene/material-table.js';
import { updateMaterial, type MaterialValues } from '../../scene/material.js';
import { parseColor } from '../values/color.js';
import { numberFrom, numbersFrom, warnOfArgument } from './arguments.js';
import { ModelTextureInfo, type MaterialContext } from './texture-info.js';

/** From the API's names to the material's. */
type Factors = Record<string, PropertyName>;
type Slots = Record<string, SlotName>;

/** A colour is linear numbers, or any CSS colour, whose alpha is ignored. */
type Argument<Value> = Value extends number ? number : Vec3 | Vec4 | string;

/** For each factor a getter and a method that sets it, and for each slot a getter. */
export type Members<F extends Factors, S extends Slots> = {
  readonly [Name in keyof F]: MaterialValues[F[Name]];
} & {
  [Name in keyof F & string as `set${Capitalize<Name>}`]: (
    value: Argument<MaterialValues[F[Name]]>,
  ) => void;
} & { readonly [Name in keyof S]: ModelTextureInfo };

function colorFrom(value: unknown, present: number[]): number[] | undefined {
  // three.js, and so model-viewer, also takes 0xrrggbb.
  const text = typeof value === 'number' ? `#${value.toString(16).padStart(6, '0')}` : value;
  const given = typeof text === 'string' ? parseColor(text)?.slice(0, 3) : numbersFrom(value);
  return given && given.length >= 3 ? present.map((old, i) => given[i] ?? old) : undefined;
}

function setFactor(
  { stage, material }: MaterialContext,
  method: string,
  property: PropertyName,
  argument: unknown,
): void {
  const present = material[property];
  const isColor = typeof present !== 'number';
  const value = isColor ? colorFrom(argument, present) : numberFrom(argument);
  const isEndless = value === Infinity && property === 'attenuationDistance';
  if (!(isColor ? value : Number.isFinite(value) || isEndless)) {
    return warnOfArgument(stage, `${method}()`, argument, isColor ? 'a colour' : 'a number');
  }
  updateMaterial(material, { [property]: value });
  stage.invalidate();
}

/** A base class that has the members the two tables name. */
export function materialMembers<F extends Factors, S extends Slots>(
  factors: F,
  slots: S,
): new (context: MaterialContext) => Members<F, S> {
  class MaterialMembers {
    readonly #context: MaterialContext;
    readonly #infos: Partial<Record<SlotName, ModelTextureInfo>> = {};

    constructor(context: MaterialContext) {
      this.#context = context;
    }

    static {
      for (const [name, property] of Object.entries(factors)) {
        const method = `set${name[0].toUpperCase()}${name.slice(1)}`;
        Object.defineProperties(this.prototype, {
          [name]: {
            get(this: MaterialMembers) {
              return structuredClone(this.#context.material[property]);
            },
          },
          [method]: {
            writable: true,
            value(this: MaterialMembers, argument: unknown) {
              setFactor(this.#context, method, property, argument);
            },
          },
        });
      }
      for (const [name, slot] of Object.entries(slots)) {
        Object.defineProperty(this.prototype, name, {
          get(this: MaterialMembers) {
            return (this.#infos[slot] ??= new ModelTextureInfo(this.#context, slot));
          },
        });
      }
    }
  }
  return MaterialMembers as unknown as new (context: MaterialContext) => Members<F, S>;
}
