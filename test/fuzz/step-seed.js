import { stepOf } from '../support/step-writer.js';

/** An assembly with styles, two units, a mapped item and an external part. */
export const STEP = stepOf((step) => {
  const { solid, faces } = step.box([1, 2, 3], String.raw`\X2\87BA\X0\ it''s`);
  step.paint(solid, 'red', 0.5);
  step.paint(faces[0], [0, 0.5, 1]);
  const part = step.product('Part', [solid]);
  const map = step.add(`REPRESENTATION_MAP(${part.origin},${part.shape})`);
  const top = step.product(
    'Top',
    [step.add(`MAPPED_ITEM('',${map},${step.frame([0, 9, 0])})`)],
    step.inches,
  );
  step.place(part, top, step.frame([5, 0, 0], [0, 1, 0]));
  step.place(step.external('Other', 'other.stp'), top);
});
