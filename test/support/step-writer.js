const real = (value) => (Number.isInteger(value) ? `${value}.` : `${value}`);

/** Writes STEP as the CAx-IF recommends. Each method gives references such as "#12". */
export class StepWriter {
  #records = [];

  constructor() {
    this.application = this.add(`APPLICATION_CONTEXT('')`);
    const millimeter = this.add('(LENGTH_UNIT()NAMED_UNIT(*)SI_UNIT(.MILLI.,.METRE.))');
    const radian = this.add('(NAMED_UNIT(*)PLANE_ANGLE_UNIT()SI_UNIT($,.RADIAN.))');
    const measure = this.add(`LENGTH_MEASURE_WITH_UNIT(LENGTH_MEASURE(25.4),${millimeter})`);
    const exponents = this.add('DIMENSIONAL_EXPONENTS(1.,0.,0.,0.,0.,0.,0.)');
    const inch = this.add(
      `(CONVERSION_BASED_UNIT('INCH',${measure})LENGTH_UNIT()NAMED_UNIT(${exponents}))`,
    );
    [this.millimeters, this.inches] = [millimeter, inch].map((unit) =>
      this.add(
        `(GEOMETRIC_REPRESENTATION_CONTEXT(3)GLOBAL_UNIT_ASSIGNED_CONTEXT((${unit},${radian}))REPRESENTATION_CONTEXT('',''))`,
      ),
    );
  }

  add(record) {
    return `#${this.#records.push(record)}`;
  }

  point(at) {
    return this.add(`CARTESIAN_POINT('',(${at.map(real)}))`);
  }

  frame(origin = [0, 0, 0], z = [0, 0, 1], x = [1, 0, 0]) {
    const axes = [z, x].map((axis) => this.add(`DIRECTION('',(${axis.map(real)}))`));
    return this.add(`AXIS2_PLACEMENT_3D('',${this.point(origin)},${axes})`);
  }

  /** From `corner` to `corner` + `size`. */
  box(size, name = '', corner = [0, 0, 0]) {
    const faces = [0, 1, 2, 3, 4, 5].map((face) => {
      const [axis, side] = [face % 3, face < 3 ? 1 : 0];
      const turned = (values) => values.map((_, at) => values[(at + 3 - axis) % 3]);
      const square = [
        [0, 0],
        [1, 0],
        [1, 1],
        [0, 1],
      ];
      const corners = (side ? square : square.reverse()).map((across) =>
        turned([side, ...across]).map((share, at) => corner[at] + share * size[at]),
      );
      const loop = this.add(`POLY_LOOP('',(${corners.map((at) => this.point(at))}))`);
      const frame = this.frame(corners[0], turned([side ? 1 : -1, 0, 0]), turned([0, 1, 0]));
      const bound = this.add(`FACE_OUTER_BOUND('',${loop},.T.)`);
      return this.add(`FACE_SURFACE('',(${bound}),${this.add(`PLANE('',${frame})`)},.T.)`);
    });
    const solid = this.add(`FACETED_BREP('${name}',${this.add(`CLOSED_SHELL('',(${faces}))`)})`);
    return { solid, faces };
  }

  /** `color` is a name, or red, green and blue. */
  paint(item, color, transparency) {
    const colour = this.add(
      Array.isArray(color)
        ? `COLOUR_RGB('',${color.map(real)})`
        : `DRAUGHTING_PRE_DEFINED_COLOUR('${color}')`,
    );
    const fill = this.add(
      `FILL_AREA_STYLE('',(${this.add(`FILL_AREA_STYLE_COLOUR('',${colour})`)}))`,
    );
    const styles = [this.add(`SURFACE_STYLE_FILL_AREA(${fill})`)];
    if (transparency) {
      const property = this.add(`SURFACE_STYLE_TRANSPARENT(${transparency})`);
      styles.push(
        this.add(
          `SURFACE_STYLE_RENDERING_WITH_PROPERTIES(.NORMAL_SHADING.,${colour},(${property}))`,
        ),
      );
    }
    const usage = this.add(
      `SURFACE_STYLE_USAGE(.BOTH.,${this.add(`SURFACE_SIDE_STYLE('',(${styles}))`)})`,
    );
    return this.add(
      `STYLED_ITEM('',(${this.add(`PRESENTATION_STYLE_ASSIGNMENT((${usage}))`)}),${item})`,
    );
  }

  product(name, items = [], context = this.millimeters) {
    const kind = this.add(`PRODUCT_CONTEXT('',${this.application},'')`);
    const version = this.add(
      `PRODUCT_DEFINITION_FORMATION('','',${this.add(`PRODUCT('id','${name}','',(${kind}))`)})`,
    );
    const stage = this.add(`PRODUCT_DEFINITION_CONTEXT('',${this.application},'design')`);
    const definition = this.add(`PRODUCT_DEFINITION('','',${version},${stage})`);
    const origin = this.frame();
    const shape = this.add(`SHAPE_REPRESENTATION('',(${[origin, ...items]}),${context})`);
    const property = this.add(`PRODUCT_DEFINITION_SHAPE('','',${definition})`);
    this.add(`SHAPE_DEFINITION_REPRESENTATION(${property},${shape})`);
    return { definition, shape, origin };
  }

  /** A product whose shape is in another file. */
  external(name, file) {
    const product = this.product(name);
    const document = this.add(
      `DOCUMENT_FILE('${file}','','',${this.add(`DOCUMENT_TYPE('')`)},'',$)`,
    );
    this.add(`APPLIED_DOCUMENT_REFERENCE(${document},'',(${product.definition}))`);
    return product;
  }

  /** `reversed` names the assembly first, as some writers do. */
  place(part, assembly, frame = this.frame(), reversed = false) {
    const pair = (first, second) => (reversed ? [second, first] : [first, second]);
    const motion = this.add(`ITEM_DEFINED_TRANSFORMATION('','',${pair(part.origin, frame)})`);
    const relationship = this.add(
      `(REPRESENTATION_RELATIONSHIP('','',${pair(part.shape, assembly.shape)})REPRESENTATION_RELATIONSHIP_WITH_TRANSFORMATION(${motion})SHAPE_REPRESENTATION_RELATIONSHIP())`,
    );
    const use = this.add(
      `NEXT_ASSEMBLY_USAGE_OCCURRENCE('','','',${assembly.definition},${part.definition},$)`,
    );
    const property = this.add(`PRODUCT_DEFINITION_SHAPE('','',${use})`);
    this.add(`CONTEXT_DEPENDENT_SHAPE_REPRESENTATION(${relationship},${property})`);
  }

  get text() {
    return `ISO-10303-21;
HEADER;
FILE_DESCRIPTION((''),'2;1');
FILE_NAME('','',(''),(''),'','','');
FILE_SCHEMA(('AUTOMOTIVE_DESIGN'));
ENDSEC;
DATA;
${this.#records.map((record, index) => `#${index + 1}=${record};`).join('\n')}
ENDSEC;
END-ISO-10303-21;
`;
  }
}

/** `build` gets a writer. */
export function stepOf(build) {
  const writer = new StepWriter();
  build(writer);
  return writer.text;
}
