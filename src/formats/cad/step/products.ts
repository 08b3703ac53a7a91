// The links between a STEP file's products, their shapes and their files, each way round.
import { groupedBy, type Entity, type ExchangeFile } from './exchange-file.js';

const RELATIONSHIP = 'SHAPE_REPRESENTATION_RELATIONSHIP';
const PRODUCT_DEFINITION = /^PRODUCT_DEFINITION(_WITH_ASSOCIATED_DOCUMENTS)?$/;

export class Products {
  /** The product definitions. */
  readonly all: Entity[];
  /** The `next_assembly_usage_occurrence`s in an assembly, and those of a component. */
  readonly occurrencesIn;
  readonly occurrencesOf;
  /** A representation's relationships, but for those that place a component. */
  readonly relationshipsOf;
  readonly #shapeLinks;
  readonly #ownerLinks;
  readonly #aspectLinks;
  readonly #placings;
  readonly #documentLinks;
  readonly #locations;

  constructor(file: ExchangeFile) {
    this.all = file.all(PRODUCT_DEFINITION);
    const occurrences = file.all(/^NEXT_ASSEMBLY_USAGE_OCCURRENCE$/);
    this.occurrencesIn = groupedBy(occurrences, (occurrence) => occurrence.links(3));
    this.occurrencesOf = groupedBy(occurrences, (occurrence) => occurrence.links(4));

    const shapeLinks = file.all(/^SHAPE_DEFINITION_REPRESENTATION$/);
    const direct = shapeLinks.filter((link) => link.link(0)?.is(/^PRODUCT_DEFINITION_SHAPE/));
    this.#shapeLinks = groupedBy(direct, (link) => link.link(0)?.links(2));
    this.#ownerLinks = groupedBy(direct, (link) => link.links(1));
    this.#aspectLinks = groupedBy(shapeLinks, (link) => link.link(0)?.link(2)?.link(2)?.links(2));

    const placings = file.all(/^CONTEXT_DEPENDENT_SHAPE_REPRESENTATION$/);
    this.#placings = groupedBy(placings, (placing) => placing.link(1)?.links(2));
    const placing = new Set(placings.map((each) => each.link(0)));
    const relationships = [
      ...file.all(new RegExp(`^${RELATIONSHIP}`)),
      ...file.allComplex(RELATIONSHIP),
    ].filter((relationship) => !placing.has(relationship));
    this.relationshipsOf = groupedBy(relationships, (each) => [...each.links(2), ...each.links(3)]);

    const references = file.all(/^(APPLIED_DOCUMENT|CC_DESIGN_SPECIFICATION)_REFERENCE$/);
    this.#documentLinks = groupedBy(references, (reference) => reference.links(2));
    const locations = file.all(/^APPLIED_EXTERNAL_IDENTIFICATION_ASSIGNMENT$/);
    this.#locations = groupedBy(locations, (location) => location.links(3));
  }

  nameOf(product: Entity): string {
    const named = product.link(2)?.link(2);
    return named?.text(1) || (named?.text(0) ?? '');
  }

  /** Of a product definition or an occurrence. */
  representationsOf(owner: Entity | undefined): Entity[] {
    return this.#shapeLinks(owner).flatMap((link) => link.links(1));
  }

  /** Early AP203 files keep a product's shapes on its shape aspects. */
  aspectsOf(product: Entity): Entity[] {
    return this.#aspectLinks(product).flatMap((link) => link.links(1));
  }

  /** The product definitions whose shape a representation is. */
  ownersOf(representation: Entity | undefined): Entity[] {
    const owners = this.#ownerLinks(representation).flatMap((link) => link.link(0)!.links(2));
    return owners.filter((owner) => owner.is(PRODUCT_DEFINITION));
  }

  /** The relationship that places a component in its assembly. */
  placingOf(occurrence: Entity): Entity | undefined {
    return this.#placings(occurrence)[0]?.link(0);
  }

  /** The file that a product refers to: a STEP file if there is one, as a drawing may be there too. */
  fileOf(product: Entity): string | undefined {
    const referred = this.#documentLinks(product).flatMap((reference) => reference.links(0));
    const documents = [...referred, ...product.links(4)];
    const names = documents.flatMap((document) => [
      ...this.#locations(document).map((location) => location.text(0)),
      document.text(0),
      document.text(1),
    ]);
    const other = documents.find((document) => document.is(/^DOCUMENT_FILE/));
    return names.find((name) => /\.(ste?p|p21)$/i.test(name)) ?? other?.text(0);
  }
}
