import { placeholder } from '../../components/placeholder.ts';
import { type Component, lineageIdOf, namesOf, portsOf, remembered, type Side } from '../../document/index.ts';
import { templateOf } from '../../editing/new-component.ts';
import { typeFault } from '../../types/index.ts';
import type { Surroundings } from '../component-view.ts';

function portCorruption({ component, definition }: Surroundings, side: Side): string | undefined {
  const names = namesOf(portsOf(component, side));
  const twin = names.find((name, index) => names.indexOf(name) < index);
  if (twin !== undefined) return `it has two ${side}s named "${twin}"`;
  if (definition === placeholder) return undefined;
  const isOpen = definition.grows === side || (side === 'output' && definition.allows?.includes('outputs'));
  const expected = portsOf(templateOf(definition), side);
  const missing = expected.find((port) => !names.includes(port.name) && (!isOpen || 'isErrorOut' in port));
  if (missing) return `its ${side} "${missing.name}" is missing`;
  const surplus = isOpen ? undefined : names.find((name) => !expected.some((port) => port.name === name));
  return surplus === undefined ? undefined : `a ${definition.title} has no ${side} "${surplus}"`;
}

function referenceCorruption({ inputs, outputs }: Component): string | undefined {
  const selected = new Map(
    inputs.map(({ name, columns }) => [name, new Set(columns.map(({ lineageId }) => lineageId))]),
  );
  for (const { name, synchronousWith, columns } of outputs) {
    if (synchronousWith !== undefined && !selected.has(synchronousWith)) {
      return `${name} is synchronous with "${synchronousWith}", which is not one of its inputs`;
    }
    const stray = columns.find(({ sources = {} }) =>
      Object.entries(sources).some(([input, id]) => !selected.get(input)?.has(id)),
    );
    if (stray) return `${stray.name} is made from a column that is not selected`;
  }
  for (const port of [...inputs, ...outputs]) {
    const own = new Set(port.columns.map(lineageIdOf));
    if (own.size < port.columns.length) return `two columns of ${port.name} have one lineage id`;
    const stray = port.externalMetadata?.columns.find(({ id }) => {
      const mapped = port.externalMetadata?.mappings[id];
      return mapped !== undefined && !own.has(mapped);
    });
    if (stray) return `${stray.name} is mapped to a column that ${port.name} does not have`;
  }
  return undefined;
}

function typeCorruption({ inputs, outputs }: Component): string | undefined {
  const external = [...inputs, ...outputs].flatMap((port) => port.externalMetadata?.columns ?? []);
  for (const { name, type } of [...outputs.flatMap(({ columns }) => columns), ...external]) {
    const fault = type && typeFault(type);
    if (fault) return `the type of ${name} is impossible. ${fault.slice(0, -1)}`;
  }
  return undefined;
}

/** A change upstream leaves the component itself as it was, so its columns need no second look. */
const columnCorruption = remembered(
  (component: Component) => referenceCorruption(component) ?? typeCorruption(component),
);

/** Finds a state that no command can produce. */
export const corruptionOf = (surroundings: Surroundings): string | undefined =>
  portCorruption(surroundings, 'input') ??
  portCorruption(surroundings, 'output') ??
  columnCorruption(surroundings.component);
