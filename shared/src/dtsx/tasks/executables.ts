import {
  childrenOf,
  type Executable,
  eventHandlerKind,
  handlersOf,
  type Id,
  type Inert,
  legalName,
  type Properties,
  type Task,
} from '../../document/index.ts';
import { parseSettings } from '../../fields/index.ts';
import { eventHandler, inertInHandlers } from '../../tasks/event-handler/dtsx.ts';
import { taskDefinitionOf } from '../../tasks/index.ts';
import { placeholderProperties } from '../../tasks/placeholder/dtsx.ts';
import { dtsidOf } from '../carry/foreign.ts';
import { keyed, nameOf } from '../carry/references.ts';
import { missingSettings, readSettings, settingsAttributes } from '../executable-settings.ts';
import { readLogging, writeLogging } from '../logging.ts';
import type { PackageReader } from '../package-reader.ts';
import type { PackageWriter } from '../package-writer.ts';
import { expressionElement, PropertyExpressions, ssisExpressions, taskExpressions } from '../property-expressions.ts';
import { Unsupported, unsupported } from '../report.ts';
import { lcidIn, nameFor, stored, unlessEmpty } from '../settings.ts';
import { readVariables, writeVariables } from '../variables.ts';
import { dts, dtsAttribute, find, findAll, type XmlElement } from '../xml/element.ts';
import { readConstraints, writeConstraints } from './constraints.ts';
import type { TaskMapping, TaskReading } from './mapping.ts';
import { mappings } from './registry.ts';

/** What a package has in common with its tasks. `inert` is what its reader has found to have no effect. */
export function readExecutable(reader: PackageReader, xml: XmlElement, inert: readonly Inert[]): Executable {
  const ofConstraints = findAll(xml, 'PrecedenceConstraints/PrecedenceConstraint').flatMap((each) =>
    new PropertyExpressions(each).inert(`[${nameOf(each)}].`),
  );
  return {
    ...readSettings(xml),
    ...readLogging(reader, xml),
    inert: unlessEmpty([...missingSettings(xml), ...inertInHandlers(xml), ...ofConstraints, ...inert]),
  };
}

const allMappings: readonly TaskMapping[] = [eventHandler, ...mappings];

/** Gives the task its kind and properties. One that has no mapping, or that its mapping refuses, stays a placeholder. */
function readKind(reading: TaskReading): TaskMapping | undefined {
  const { task, xml } = reading;
  const mapping = allMappings.find((each) => each.matches(xml));
  if (!mapping) {
    task.properties = stored(placeholderProperties(xml));
    return undefined;
  }
  try {
    const { values, faults } = parseSettings(taskDefinitionOf(mapping.kind).properties, stored(mapping.read(reading)));
    if (faults[0]) unsupported(`It has a setting that Millrace cannot take. ${faults[0].message}`);
    task.kind = mapping.kind;
    task.properties = unlessEmpty(stored(values as Properties));
    return mapping;
  } catch (error) {
    if (!(error instanceof Unsupported)) throw error;
    task.properties = stored(placeholderProperties(xml, error.message));
    return undefined;
  }
}

function readTask(reader: PackageReader, xml: XmlElement, parent: Id | undefined, outerLcid: number): void {
  const id = reader.identify(xml);
  const task: Task = {
    kind: 'placeholder',
    name: nameOf(xml) ?? '',
    parent,
    components: {},
    paths: {},
    foreign: stored({ dtsid: dtsAttribute(xml, 'DTSID') }),
  };
  reader.document.tasks[id] = task;
  const lcid = lcidIn(dtsAttribute(xml, 'LocaleID')) ?? outerLcid;
  readContents(reader, xml, id, lcid);
  const expressions = new PropertyExpressions(xml);
  const ofEnumerator = new PropertyExpressions(find(xml, 'ForEachEnumerator'));
  const mapping = readKind({ reader, id, task, xml, expressions, lcid });
  task.propertyExpressions = unlessEmpty({
    ...expressions.claim(taskExpressions(task, mapping?.expressions)),
    ...ofEnumerator.claim(mapping?.enumeratorExpressions ?? {}),
  });
  const unclaimed = mapping ? [...expressions.inert(), ...ofEnumerator.inert()] : [];
  Object.assign(task, readExecutable(reader, xml, [...(task.inert ?? []), ...unclaimed]));
}

/** The variables, tasks, constraints and event handlers of a package or a task. */
export function readContents(reader: PackageReader, xml: XmlElement, id: Id | undefined, lcid: number): void {
  readVariables(reader, xml, id);
  for (const child of findAll(xml, 'Executables/Executable')) readTask(reader, child, id, lcid);
  readConstraints(reader, xml);
  for (const handler of findAll(xml, 'EventHandlers/EventHandler'))
    if (eventHandler.matches(handler)) readTask(reader, handler, id, lcid);
}

function writeTask(writer: PackageWriter, id: Id): XmlElement {
  const task = writer.document.tasks[id] as Task;
  const mapping = allMappings.find(({ kind }) => kind === task.kind);
  if (!mapping && task.foreign === undefined)
    writer.refuse(`SSIS has no task like ${task.name}. Remove it.`, { task: id });
  if (task.retry) writer.note(`SSIS does not retry a task, so ${task.name} will be tried only once.`, { task: id });
  const className = (writer.isLegacy && mapping?.classes[1]) || mapping?.classes[0];
  const isHandler = task.kind === eventHandlerKind;
  const attributes = {
    ...settingsAttributes(task),
    ...(!isHandler && { CreationName: className, ExecutableType: className, ObjectName: legalName(task.name) }),
    DTSID: dtsidOf(id, task),
    LocaleID: -1,
  };
  const xml = keyed(dts(isHandler ? 'EventHandler' : 'Executable', attributes, writeContents(writer, id)), id, task);
  const { values: properties } = parseSettings(taskDefinitionOf(task.kind).properties, task.properties);
  mapping?.write({ writer, id, task, xml, properties });
  const expressible = { ...taskExpressions(task, mapping?.expressions), ...mapping?.enumeratorExpressions };
  const unwritten = Object.entries(task.propertyExpressions ?? {}).filter(
    ([property]) => !mapping?.exportsExpressions?.includes(property),
  );
  const owner = { name: task.name, propertyExpressions: Object.fromEntries(unwritten) };
  for (const [name, text] of ssisExpressions(writer, owner, expressible, { task: id })) {
    const holder = nameFor(mapping?.enumeratorExpressions ?? {}, name) ? find(xml, 'ForEachEnumerator') : xml;
    holder?.children.unshift(expressionElement(name, text));
  }
  return xml;
}

export function writeContents(writer: PackageWriter, id: Id | undefined): (XmlElement | undefined)[] {
  const written = (ids: readonly Id[]): XmlElement[] => ids.map((each) => writeTask(writer, each));
  return [
    writeVariables(writer, id),
    writeLogging(writer, writer.document.tasks[id ?? ''] ?? writer.document),
    dts('Executables', {}, written(childrenOf(writer.document, id))),
    writeConstraints(writer, id),
    dts('EventHandlers', {}, written(handlersOf(writer.document, id))),
  ];
}
