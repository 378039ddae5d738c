import * as z from 'zod';
import { type Component, type PartSettings, type Properties, partsOf } from '../document/index.ts';
import { bindExpression } from '../expressions/index.ts';
import type { FieldEntry } from '../fields/index.ts';
import type { ColumnSet } from './columns.ts';

// A property expression can give the text of a derived column's expression, or of a split's condition.

/** The property goes by the name of the column or the output. */
export const expressionPropertyOf = (name: string): string => `${name}.expression`;

export const ofParts = (component: Component): FieldEntry[] =>
  partsOf(component, 'expression').map(({ settings: { name } }) => ({
    name: expressionPropertyOf(name),
    label: `Expression of ${name}`,
    schema: z.string(),
  }));

/** The component with these values of its properties, and of its parts' expressions. `input` gives those their columns. */
export function withComponentValues(component: Component, sets: Properties, input?: ColumnSet): Component {
  const properties = { ...component.properties, ...sets };
  const ofItsParts = ofParts(component).filter(({ name }) => name in sets);
  if (ofItsParts.length === 0) return { ...component, properties };
  for (const { name } of ofItsParts) delete properties[name];
  const changed = <Part extends PartSettings & { name: string }>(part: Part): Part => {
    const text = part.expression === undefined ? undefined : sets[expressionPropertyOf(part.name)];
    return typeof text === 'string' ? { ...part, expression: bindExpression(text, input?.columns ?? []) } : part;
  };
  return {
    ...component,
    properties,
    inputs: component.inputs.map((port) => ({ ...port, columns: port.columns.map(changed) })),
    outputs: component.outputs.map((port) => changed({ ...port, columns: port.columns.map(changed) })),
  };
}
