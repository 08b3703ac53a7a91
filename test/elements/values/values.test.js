import assert from 'node:assert/strict';
import { describe, it } from 'node:test';
import {
  attributeNames,
  defineProperties,
  readAttribute,
  upgradeProperties,
} from '../../../src/elements/values/attributes.js';
import {
  ANGLE,
  LENGTH,
  RADIANS,
  UNITLESS,
  parseQuantities,
  parseQuantity,
} from '../../../src/elements/values/quantities.js';
import { flag, keyword, number, vector } from '../../../src/elements/values/types.js';

const TABLE = {
  exposure: number(1, 0),
  autoPlay: flag,
  mode: keyword(['auto', 'fast']),
  scale: vector('1 1 1', UNITLESS, true),
};

class Attributed {
  localName = 'taos-thing';
  #attributes = new Map();
  getAttribute(name) {
    return this.#attributes.get(name) ?? null;
  }
  setAttribute(name, value) {
    this.#attributes.set(name, value);
  }
  removeAttribute(name) {
    this.#attributes.delete(name);
  }
}
defineProperties(Attributed.prototype, TABLE);

describe('quantities', () => {
  it('reads units, signs and exponents in any case', () => {
    assert.deepEqual(parseQuantities(' 1m, -50CM\t+2e3mm .5 ', LENGTH), [1, -0.5, 2, 0.5]);
    for (const half of ['180', '180deg', '.5turn', `${Math.PI}rad`]) {
      assert.equal(parseQuantity(half, ANGLE), Math.PI);
    }
    assert.equal(parseQuantity('2', RADIANS), 2);
  });

  it('refuses what is not wholly a finite quantity of the right kind', () => {
    for (const bad of ['', ' ', 'NaN', 'Infinity', '1e39', '0x10', '1px', '1deg', '1 m', '1..2']) {
      assert.equal(parseQuantity(bad, LENGTH), undefined, bad);
    }
    assert.equal(parseQuantities('1 two 3'), undefined);
  });
});

describe('attribute tables', () => {
  it('names attributes in kebab case', () => {
    assert.deepEqual(attributeNames(TABLE), ['exposure', 'auto-play', 'mode', 'scale']);
  });

  it('keeps the default for a bad value, with one warning that names it', () => {
    const element = new Attributed();
    for (const [name, bad] of Object.entries({ exposure: '-1', mode: 'slow', scale: '1 2' })) {
      const warnings = [];
      element.setAttribute(name, bad);
      const value = readAttribute(element, TABLE, name, (warning) => warnings.push(warning));
      assert.deepEqual(value, TABLE[name].initial);
      assert.equal(warnings.length, 1);
      assert.match(warnings[0].message, new RegExp(`<taos-thing>.*${name}="${bad}"`));
    }
  });

  it('reflects properties, and restores a default for null', () => {
    const element = Object.assign(new Attributed(), { exposure: '2', mode: ' FAST ', scale: 3 });
    assert.deepEqual([element.exposure, element.mode, element.scale], [2, 'fast', '3']);
    assert.deepEqual(readAttribute(element, TABLE, 'scale'), [3, 3, 3]);
    element.scale = new Float32Array([1, 2, 3]);
    assert.deepEqual(readAttribute(element, TABLE, 'scale'), [1, 2, 3]);
    Object.assign(element, { exposure: null, scale: undefined });
    assert.deepEqual([element.exposure, element.scale], [1, '1 1 1']);
  });

  it('takes presence as on, but not the text "false"', () => {
    const element = new Attributed();
    for (const [text, isOn] of Object.entries({ '': true, 0: true, false: false, FALSE: false })) {
      element.setAttribute('auto-play', text);
      assert.equal(element.autoPlay, isOn, text);
    }
    for (const value of [true, false, '', 'false', 1, 0]) {
      element.autoPlay = value;
      assert.equal(element.autoPlay, [true, '', 1].includes(value));
    }
  });

  it('adopts properties that were set before the element was defined', () => {
    const element = new Attributed();
    Object.defineProperty(element, 'exposure', { value: 4, enumerable: true, configurable: true });
    upgradeProperties(element);
    assert.equal(element.getAttribute('exposure'), '4');
  });
});
