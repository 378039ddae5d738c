import type { ComponentDefinition } from '../../components/index.ts';
import { freeName, type Side } from '../../document/index.ts';
import { unsupported } from '../report.ts';
import { nameFor } from '../settings.ts';
import { isTrue, type XmlElement } from '../xml/element.ts';
import { type ComponentMapping, modelPortName } from './mapping.ts';

export const errorOutputName = 'Errors';

export const isErrorOutput = ({ attributes }: XmlElement): boolean => isTrue(attributes.isErrorOut);

/** Whether the user or the component's hooks add ports on this side. */
export const isOpen = ({ grows, allows }: ComponentDefinition, side: Side): boolean =>
  grows === side || (side === 'output' && Boolean(allows?.includes('outputs')));

/** The model's name for each port. SSIS translates its default names, so fixed ports go by flag and position. */
export function portNames(
  ports: readonly XmlElement[],
  side: Side,
  mapping: ComponentMapping,
  definition: ComponentDefinition,
): string[] {
  const known = (side === 'input' ? mapping.inputs : mapping.outputs) ?? {};
  const hasFreeNames = definition.kind === 'placeholder' || isOpen(definition, side);
  const errors = ports.find(isErrorOutput);
  const taken = errors ? [errorOutputName] : [];
  const byName = new Map(ports.map((port) => [port, nameFor(known, port.attributes.name)]));
  const claimed = new Set([errorOutputName, ...byName.values()]);
  const unclaimed = Object.keys(known).filter((name) => !claimed.has(name));
  return ports.map((port) => {
    if (port === errors && (hasFreeNames || errorOutputName in known)) return errorOutputName;
    const own = hasFreeNames ? modelPortName(mapping, port.attributes.name || 'Port') : undefined;
    const name = byName.get(port) ?? own ?? unclaimed.shift();
    if (name === undefined || (!hasFreeNames && taken.includes(name)))
      unsupported(`It has more ${side}s than a ${mapping.title} can.`);
    const free = freeName(name, taken);
    taken.push(free);
    return free;
  });
}
