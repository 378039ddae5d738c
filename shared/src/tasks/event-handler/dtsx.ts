import type * as z from 'zod';
import { eventHandlerKind, eventNames, type Inert } from '../../document/index.ts';
import { guidFrom } from '../../dtsx/carry/foreign.ts';
import type { TaskMapping } from '../../dtsx/tasks/mapping.ts';
import { isPropagate } from '../../dtsx/variables.ts';
import {
  assign,
  childOf,
  dts,
  dtsAttribute,
  find,
  findAll,
  isTrue,
  prefixed,
  type XmlElement,
} from '../../dtsx/xml/element.ts';
import type { eventHandler as definition } from './index.ts';

const propagateOf = (xml: XmlElement): XmlElement | undefined => findAll(xml, 'Variables/Variable').find(isPropagate);

export const eventHandler: TaskMapping<z.output<typeof definition.properties>> = {
  kind: eventHandlerKind,
  classes: ['EventHandler'],
  matches: (xml) =>
    xml.tag === 'DTS:EventHandler' && eventNames.some((name) => name === dtsAttribute(xml, 'EventName')),

  read: ({ xml }) => ({
    event: dtsAttribute(xml, 'EventName'),
    propagate: isTrue(find(propagateOf(xml), 'VariableValue')?.text ?? 'True'),
  }),

  write({ id, xml, properties: { event, propagate } }) {
    assign(xml, prefixed('DTS', { CreationName: event, EventID: 0, EventName: event }));
    const attributes = {
      CreationName: '',
      Description: 'The propagate property of the event',
      DTSID: guidFrom(`${id} Propagate`),
      IncludeInDebugDump: 6789,
      Namespace: 'System',
      ObjectName: 'Propagate',
    };
    const value = dts('VariableValue', { DataType: 11 }, propagate ? '-1' : '0');
    childOf(xml, 'DTS:Variables').children.unshift(dts('Variable', attributes, [value]));
  },
};

/** Handlers of a task's own events, which Millrace does not raise, and a Propagate that an expression decides. */
export function inertInHandlers(owner: XmlElement): Inert[] {
  return findAll(owner, 'EventHandlers/EventHandler').flatMap((xml): Inert[] => {
    const name = dtsAttribute(xml, 'EventName') ?? '';
    if (!eventHandler.matches(xml)) return find(xml, 'Executables/Executable') ? [{ kind: 'eventHandler', name }] : [];
    const isComputed = isTrue(dtsAttribute(propagateOf(xml), 'EvaluateAsExpression'));
    return isComputed ? [{ kind: 'propertyExpression', name: `${name}.Propagate` }] : [];
  });
}
