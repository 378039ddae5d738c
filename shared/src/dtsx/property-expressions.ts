import type { Inert } from '../document/index.ts';
import type { PackageWriter } from './package-writer.ts';
import type { ReportPlace } from './report.ts';
import { nameFor } from './settings.ts';
import { dts, dtsAttribute, findAll, type XmlElement } from './xml/element.ts';

/** What SSIS calls the properties that can take an expression, by the model's names for them. */
export type ExpressibleProperties = Readonly<Record<string, string>>;

type Expressions = Record<string, string>;

/** An element's property expressions. Each is claimed by the object that has the property, and the rest are inert. */
export class PropertyExpressions {
  readonly #unclaimed: Map<string, string>;

  constructor(xml: XmlElement | undefined) {
    const all = findAll(xml, 'PropertyExpression');
    this.#unclaimed = new Map(all.map((each) => [dtsAttribute(each, 'Name') ?? '', each.text]));
  }

  claim(properties: ExpressibleProperties, prefix = ''): Expressions {
    const claimed: Expressions = {};
    for (const [name, text] of this.#unclaimed) {
      const bare = prefix ? name.slice(prefix.length).replace(/^\[(.*)\]$/, '$1') : name;
      const property = name.startsWith(prefix) ? nameFor(properties, bare) : undefined;
      if (property === undefined || !text.trim()) continue;
      claimed[property] = text;
      this.#unclaimed.delete(name);
    }
    return claimed;
  }

  has(name: string): boolean {
    return this.#unclaimed.has(name);
  }

  inert(owner = ''): Inert[] {
    return [...this.#unclaimed.keys()].map((name) => ({ kind: 'propertyExpression', name: owner + name }));
  }
}

export const expressionElement = (name: string, text: string): XmlElement =>
  dts('PropertyExpression', { Name: name }, text);

/** Under SSIS's names. One that has none is refused. */
export function ssisExpressions(
  writer: PackageWriter,
  owner: { readonly name: string; readonly propertyExpressions?: Expressions },
  properties: ExpressibleProperties,
  place: ReportPlace,
): [name: string, text: string][] {
  return Object.entries(owner.propertyExpressions ?? {})
    .sort()
    .flatMap(([property, text]): [string, string][] => {
      const name = properties[property];
      if (name) return [[name, text]];
      writer.refuse(`${owner.name} sets ${property} with an expression, which SSIS cannot. Give it a value.`, place);
      return [];
    });
}
