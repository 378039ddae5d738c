import { managedClass } from '../tasks/mapping.ts';
import { findAll, type XmlElement } from '../xml/element.ts';
import type { ComponentMapping } from './mapping.ts';
import { CustomProperties } from './properties.ts';

/** A managed host hides the real class in a property. */
export const classNameOf = (xml: XmlElement): string =>
  new CustomProperties(xml).text('UserComponentTypeName') ?? xml.attributes.componentClassID ?? '';

/** Its maker's name for it, where the class is only a GUID. */
export const contactTitleOf = ({ attributes }: XmlElement): string | undefined =>
  /^([^;]{1,60});/.exec(attributes.contactInfo ?? '')?.[1];

const vendors = /^(Microsoft\.SqlServer\.Dts\.Pipeline|Microsoft|DTSAdapter|DTSTransform|DTS|Attunity)\./i;

export function isOfClass(xml: XmlElement, { classes, guid, title }: ComponentMapping): boolean {
  const name = classNameOf(xml).split(',')[0] ?? '';
  if (!name.startsWith('{')) {
    const bare = name
      .replace(vendors, '')
      .replace(/\.\d+$/, '')
      .toLowerCase();
    return vendors.test(name) && classes.some((each) => each.toLowerCase() === bare);
  }
  if (guid && name.toUpperCase().startsWith(`{${guid}-`)) return true;
  const contact = contactTitleOf(xml);
  if (contact)
    return contact === title && /;\s*(Microsoft|Attunity|Connector for)/.test(xml.attributes.contactInfo ?? '');
  return findAll(xml, 'outputs/output').some(({ attributes }) => attributes.name === `${title} Error Output`);
}

export function classIdOf({ classes: [name], managed }: ComponentMapping, isLegacy: boolean): string {
  if (managed) return isLegacy ? 'DTS.ManagedComponentWrapper.3' : 'Microsoft.ManagedComponentHost';
  return isLegacy ? `${/Source|Dest/.test(name) ? 'DTSAdapter' : 'DTSTransform'}.${name}.3` : `Microsoft.${name}`;
}

export const managedTypeOf = ({ classes: [name], managed }: ComponentMapping, isLegacy: boolean): string | undefined =>
  managed && (isLegacy ? managedClass(`Pipeline.${managed[0]}`, managed[1]) : `Microsoft.${name}`);
