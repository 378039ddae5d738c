import type * as z from 'zod';
import type { ComponentAnalysis, Place } from '../analysis/index.ts';
import type { Json, Properties } from '../document/index.ts';
import type { ComponentEditor } from '../editing/index.ts';
import { type FieldEntry, fieldsOf } from '../fields/index.ts';

/** A setting that holds an external column's name, as a lookup's key does. */
interface NamedSetting {
  /** `shop is used (Join to: ShopID)` */
  readonly sentence: string;
  readonly place: Place;
  rename(component: ComponentEditor, to: string): void;
}

const namingFields = (schema: z.ZodObject | undefined): FieldEntry[] =>
  (schema ? fieldsOf(schema) : []).filter(({ editor }) => editor === 'externalColumn' || editor === 'externalColumns');

export function settingsNaming({ component, definition }: ComponentAnalysis, name: string): NamedSetting[] {
  const isIt = (value: unknown): boolean => typeof value === 'string' && value.toLowerCase() === name.toLowerCase();
  const holders = (fields: readonly FieldEntry[], properties: Properties = {}): FieldEntry[] =>
    fields.filter((field) => [properties[field.name]].flat().some(isIt));
  const renamed = (value: Json | undefined, to: string): Json =>
    Array.isArray(value) ? value.map((each) => (isIt(each) ? to : each)) : to;

  const own = holders(namingFields(definition.properties), component.properties).map(
    ({ name: property, label }): NamedSetting => ({
      sentence: `${name} is used (${label})`,
      place: { property },
      rename: (editor, to) => editor.setComponentProperty(property, renamed(editor.value.properties[property], to)),
    }),
  );
  const columnFields = namingFields(definition.inputColumnProperties);
  const ofColumns = component.inputs.flatMap(({ name: port, columns }) =>
    columns.flatMap(({ lineageId: column, name: columnName, properties }) =>
      holders(columnFields, properties).map(
        ({ name: property, label }): NamedSetting => ({
          sentence: `${columnName} is used (${label}: ${name})`,
          place: { side: 'input', port, column },
          rename: (editor, to) =>
            editor.input(port).setColumnProperty(column, property, renamed(properties?.[property], to)),
        }),
      ),
    ),
  );
  return [...own, ...ofColumns];
}
