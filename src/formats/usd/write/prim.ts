/** Numbers for a scalar or a vector, a typed array for a numeric array, text for the rest. */
export type Value =
  | boolean
  | number
  | string
  | readonly number[]
  | readonly string[]
  | Float32Array
  | Float64Array
  | Int32Array
  | Uint16Array;

export interface Property {
  name: string;
  /** As usda spells it, such as `point3f[]`. A relationship has none. */
  type?: string;
  value?: Value;
  uniform?: boolean;
  interpolation?: 'constant' | 'vertex';
  elementSize?: number;
  /** One value for each of `times`. */
  samples?: { times: Float64Array; values: Value[] };
  /** What an attribute is connected to, or what a relationship names. */
  targets?: (Prim | Property)[];
}

/** A prim of a layer that is being written. */
export class Prim {
  readonly children: Prim[] = [];
  readonly properties: Property[] = [];
  readonly apiSchemas: string[] = [];
  readonly #names = new Names();

  constructor(
    readonly type = '',
    readonly name = '',
  ) {}

  /** `name` may be any text. */
  add(type: string, name: string): Prim {
    const child = new Prim(type, this.#names.claim(name || type));
    this.children.push(child);
    return child;
  }

  set(type: string, name: string, value?: Value, more?: Partial<Property>): Property {
    const property = { name, type, value, ...more };
    this.properties.push(property);
    return property;
  }

  setUniform(type: string, name: string, value: Value): void {
    this.set(type, name, value, { uniform: true });
  }

  connect(type: string, name: string, source: Property): void {
    this.set(type, name, undefined, { targets: [source] });
  }

  relate(name: string, targets: Prim[]): void {
    this.properties.push({ name, targets, uniform: true });
  }
}

/** Hands out distinct identifiers. Older readers take ASCII alone. */
export class Names {
  /** For each name in use, the last number that was tried after it. */
  readonly #used = new Map<string, number>();

  claim(text: string): string {
    const stem = text.replace(/\W/g, '_').replace(/^(?=\d|$)/, '_');
    let name = stem;
    while (this.#used.has(name)) {
      const number = this.#used.get(stem)! + 1;
      this.#used.set(stem, number);
      name = `${stem}_${number}`;
    }
    this.#used.set(name, 0);
    return name;
  }
}
