import type { Comparison } from '../../types/index.ts';
import { unlessEmpty } from '../settings.ts';
import { type Attributes, childOf, element, findAll, integerIn, isTrue, type XmlElement } from '../xml/element.ts';

/** The custom properties of a component, a port or a column. Releases differ in the letter case of their names. */
export class CustomProperties {
  constructor(readonly xml: XmlElement) {}

  element(name: string): XmlElement | undefined {
    const wanted = name.toLowerCase();
    return findAll(this.xml, 'properties/property').find(({ attributes }) => attributes.name?.toLowerCase() === wanted);
  }

  /** Undefined when it is empty, too. */
  text(name: string): string | undefined {
    const text = this.element(name)?.text;
    return text?.trim() ? text : undefined;
  }

  number(name: string): number | undefined {
    return integerIn(this.text(name));
  }

  flag(name: string): boolean {
    return isTrue(this.text(name));
  }

  /** Its type follows from its value. */
  add(name: string, value: string | number | boolean | null, attributes: Attributes = {}): this {
    const types: Record<string, string> = { string: 'String', number: 'Int32', boolean: 'Boolean', object: 'Null' };
    const dataType = `System.${types[typeof value]}`;
    childOf(this.xml, 'properties').children.push(
      element('property', { dataType, name, ...attributes }, String(value ?? '')),
    );
    return this;
  }

  /** One that points at a column. */
  addReference(name: string, key: string | undefined): this {
    return this.add(name, key === undefined ? -1 : `#{${key}}`, { containsID: 'true', dataType: 'System.Int32' });
  }
}

/** It can be set with a property expression. */
export const expressible = { expressionType: 'Notify' };
export const multiline = { UITypeEditor: 'Microsoft.DataTransformationServices.Controls.ModalMultilineStringEditor' };

const comparisonBits = {
  ignoreCase: 0x1,
  ignoreAccents: 0x2,
  ignoreSymbols: 0x4,
  ignoreKanaType: 0x10000,
  ignoreWidth: 0x20000,
} as const;
const rules = Object.keys(comparisonBits) as (keyof typeof comparisonBits)[];

export const readComparison = (flags = 0): Record<string, boolean> | undefined =>
  unlessEmpty(Object.fromEntries(rules.flatMap((rule) => (flags & comparisonBits[rule] ? [[rule, true]] : []))));

export const comparisonFlags = (comparison: Comparison | undefined): number =>
  rules.reduce((flags, rule) => flags | (comparison?.[rule] ? comparisonBits[rule] : 0), 0);
