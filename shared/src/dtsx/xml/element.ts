import type { Json } from '../../document/index.ts';

/** An object of the model, which keeps in `foreign` what it does not say about its element. */
export interface Owner {
  foreign?: Json;
}

export interface XmlElement {
  readonly tag: string;
  readonly attributes: Record<string, string>;
  children: XmlElement[];
  text: string;
  owner?: Owner;
}

/** An attribute that is undefined or false is left out, as SSIS leaves out defaults. */
export type Attributes = Readonly<Record<string, string | number | false | undefined>>;
type Content = string | readonly (XmlElement | false | undefined)[];

export const namespaces = {
  DTS: 'www.microsoft.com/SqlServer/Dts',
  SSIS: 'www.microsoft.com/SqlServer/SSIS',
  SQLTask: 'www.microsoft.com/sqlserver/dts/tasks/sqltask',
};

export function assign(target: XmlElement, attributes: Attributes): XmlElement {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined || value === false) delete target.attributes[name];
    else target.attributes[name] = String(value);
  }
  return target;
}

export function element(tag: string, attributes: Attributes = {}, content: Content = []): XmlElement {
  const isText = typeof content === 'string';
  const children = isText ? [] : content.filter((each): each is XmlElement => Boolean(each));
  return assign({ tag, attributes: Object.create(null), children, text: isText ? content : '' }, attributes);
}

export const prefixed = (prefix: string, attributes: Attributes): Attributes =>
  Object.fromEntries(Object.entries(attributes).map(([name, value]) => [`${prefix}:${name}`, value]));

/** An element whose tag and attributes are in the control flow's namespace. */
export const dts = (tag: string, attributes: Attributes = {}, content: Content = []): XmlElement =>
  element(`DTS:${tag}`, prefixed('DTS', attributes), content);

export const dtsAttribute = (xml: XmlElement | undefined, name: string): string | undefined =>
  xml?.attributes[`DTS:${name}`];

export const localName = (name: string): string => name.slice(name.indexOf(':') + 1);

/** All that is at a path such as `inputs/input`. A step without a prefix matches any. */
export const findAll = (xml: XmlElement | undefined, path: string): XmlElement[] =>
  path
    .split('/')
    .reduce(
      (found, step) => found.flatMap(({ children }) => children.filter(({ tag }) => localName(tag) === step)),
      xml ? [xml] : [],
    );

export const find = (xml: XmlElement | undefined, path: string): XmlElement | undefined => findAll(xml, path)[0];

/** Of a parameter in Project.params. */
export const parameterProperty = (parameter: XmlElement, name: string): XmlElement | undefined =>
  findAll(parameter, 'Properties/Property').find(({ attributes }) => attributes['SSIS:Name'] === name);

/** The element and all within it, in document order. */
export function descendants(xml: XmlElement, found: XmlElement[] = []): XmlElement[] {
  found.push(xml);
  for (const child of xml.children) descendants(child, found);
  return found;
}

/** The first child with this tag, which is added if there is none. */
export function childOf(xml: XmlElement, tag: string): XmlElement {
  const child = xml.children.find((each) => each.tag === tag) ?? element(tag);
  if (!xml.children.includes(child)) xml.children.push(child);
  return child;
}

/** SSIS spells it `True`, `true`, `1` or `-1`. */
export const isTrue = (text: string | undefined): boolean => /^\s*(true|-?1)\s*$/i.test(text ?? '');

export const integerIn = (text: string | undefined): number | undefined =>
  /^\s*-?\d{1,15}\s*$/.test(text ?? '') ? Number(text) : undefined;
