// Reads the tree of a STEP file, as the CAx-IF's recommended practices for assemblies and external
// references lay it out.
import type { Reading } from '../../reading.js';
import type { Definition, Structure } from '../structure.js';
import { Bodies } from './bodies.js';
import { ExchangeFile, type Entity } from './exchange-file.js';
import { inverseOf, matrixOf, motionBetween, unitOf } from './placements.js';
import { Products } from './products.js';

/** From the first representation of a relationship to the second, if it has a transformation. */
function transformationOf(relationship: Entity): number[] | undefined {
  const [first, second, transformation] = [2, 3, 4].map((index) => relationship.link(index));
  if (!transformation) return undefined;
  if (!transformation.is(/^ITEM_DEFINED/)) return matrixOf(transformation, second);
  let [from, to] = [transformation.link(2), transformation.link(3)];
  const has = (representation?: Entity, item?: Entity): boolean =>
    !!representation?.tokens(1).includes(`#${item?.id}`);
  // Some writers give the two frames in the other order.
  if (!has(first, from) && has(first, to) && has(second, from)) [from, to] = [to, from];
  return motionBetween(matrixOf(from, first), matrixOf(to, second));
}

class TreeReader {
  readonly definitions: Definition[] = [];
  readonly bodies: Bodies;
  readonly products: Products;
  readonly #indices = new Map<Entity, number>();
  /** Each definition is filled in turn, since recursion would overflow on a long chain. */
  readonly #unfilled: (() => void)[] = [];
  readonly #mapped: Set<Entity | undefined>;

  constructor(
    file: ExchangeFile,
    private readonly reading: Reading,
  ) {
    this.bodies = new Bodies(file, reading);
    this.products = new Products(file);
    this.#mapped = new Set(file.all(/^MAPPED_ITEM$/).map((item) => item.link(1)?.link(1)));
  }

  /** The indices of the definitions of products or representations, with all below them read. */
  read(roots: Entity[]): number[] {
    const indices = roots.map((root) => this.#define(root));
    while (this.#unfilled.length > 0) this.#unfilled.pop()!();
    return indices;
  }

  /** `passed` has the representations that led to this one, and so are no part of it. */
  #define(entity: Entity, passed = new Set<Entity>()): number {
    if (!this.#indices.has(entity)) {
      const isProduct = entity.is(/^PRODUCT_DEFINITION/);
      const name = isProduct ? this.products.nameOf(entity) : entity.text(0);
      const definition: Definition = { name, bodies: [], uses: [] };
      this.#indices.set(entity, this.definitions.length);
      this.reading.check('maxNodes', this.definitions.push(definition));
      this.#unfilled.push(() => {
        if (isProduct) this.#fillProduct(definition, entity);
        else this.#addShapes(definition, [entity], passed);
      });
    }
    return this.#indices.get(entity)!;
  }

  #fillProduct(definition: Definition, product: Entity): void {
    const { products } = this;
    const occurrences = products.occurrencesIn(product);
    const representations = products.representationsOf(product);
    for (const occurrence of occurrences) {
      const component = occurrence.link(4);
      if (!component) continue;
      const placing = products.placingOf(occurrence);
      const shapes = products.representationsOf(component);
      if (!placing && shapes.some((shape) => this.#mapped.has(shape))) {
        // A mapped item places it, in the assembly's representation or in the occurrence's own.
        for (const own of products.representationsOf(occurrence)) representations.push(own);
        continue;
      }
      let matrix = placing && transformationOf(placing);
      // The component should be named first, but some writers name the assembly first.
      const isReversed = placing && products.ownersOf(placing.link(2)).includes(product);
      if (matrix && isReversed) matrix = inverseOf(matrix);
      definition.uses.push({ definition: this.#define(component), matrix });
    }
    const isEmpty = (): boolean => definition.bodies.length + definition.uses.length === 0;
    this.#addShapes(definition, representations, new Set(), product);
    if (isEmpty()) this.#addShapes(definition, products.aspectsOf(product), new Set(), product);
    if (isEmpty()) definition.file = products.fileOf(product);
  }

  /** Adds what is in representations, and in those that are related to them. */
  #addShapes(definition: Definition, first: Entity[], passed: Set<Entity>, product?: Entity): void {
    const { products } = this;
    const bodies = new Set(definition.bodies);
    const mappedItems = new Map<Entity, Entity>();
    const representations = new Set(first);
    for (const representation of first) passed.add(representation);
    for (const representation of representations) {
      for (const body of this.bodies.of(representation)) bodies.add(body);
      for (const item of representation.links(1)) {
        if (item.is(/^MAPPED_ITEM/)) mappedItems.set(item, representation);
      }
      for (const relationship of products.relationshipsOf(representation)) {
        const isFirst = relationship.link(2) === representation;
        const other = relationship.link(isFirst ? 3 : 2);
        if (!other || passed.has(other)) continue;
        if (products.ownersOf(other).some((owner) => owner !== product)) continue;
        passed.add(other);
        const matrix = transformationOf(relationship);
        if (matrix) {
          const index = this.#define(other, passed);
          definition.uses.push({ definition: index, matrix: isFirst ? inverseOf(matrix) : matrix });
        } else representations.add(other);
      }
    }
    definition.bodies = [...bodies];
    for (const [item, representation] of mappedItems) {
      const [origin, source] = [0, 1].map((index) => item.link(1)?.link(index));
      if (!source) continue;
      const owner = products.ownersOf(source).find((each) => each !== product);
      const matrix = motionBetween(
        matrixOf(origin, source),
        matrixOf(item.link(2), representation),
      );
      definition.uses.push({ definition: this.#define(owner ?? source), matrix });
    }
  }

  /** The products that no other uses. */
  rootProducts(): Entity[] {
    const { products } = this;
    const isMapped = (product: Entity): boolean =>
      products.representationsOf(product).some((shape) => this.#mapped.has(shape));
    const unused = products.all.filter((product) => products.occurrencesOf(product).length === 0);
    const unmapped = unused.filter((product) => !isMapped(product));
    return unmapped.length > 0 ? unmapped : unused;
  }
}

export function splitStep(bytes: Uint8Array, reading: Reading): Structure {
  const file = new ExchangeFile(bytes, reading);
  const tree = new TreeReader(file, reading);
  const { definitions, bodies, products } = tree;
  const rootProducts = tree.rootProducts();
  let shapes = rootProducts.flatMap((product) => products.representationsOf(product));
  let roots = tree.read(rootProducts);
  if (bodies.list.length === 0 && !definitions.some((definition) => definition.file)) {
    // No product leads to them, but there may be shapes all the same.
    shapes = file.all(/SHAPE_REPRESENTATION$/).filter((shape) => bodies.of(shape).length > 0);
    roots = tree.read(shapes);
  }
  return {
    definitions,
    roots,
    bodies: bodies.list,
    millimetersPerUnit: unitOf(shapes[0]),
    hasTessellated: file.all(/^TESSELLATED_(SOLID|SHELL)$/).length > 0,
  };
}
