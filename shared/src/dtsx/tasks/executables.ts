import {
  childrenOf,
  type Id,
  type Inert,
  type PackageDocument,
  type Properties,
  type Task,
} from '../../document/index.ts';
import { parseSettings } from '../../fields/index.ts';
import { taskDefinitionOf } from '../../tasks/index.ts';
import { placeholderProperties } from '../../tasks/placeholder/dtsx.ts';
import { dtsidOf } from '../carry/foreign.ts';
import { keyed, nameOf } from '../carry/references.ts';
import type { PackageReader } from '../package-reader.ts';
import type { PackageWriter } from '../package-writer.ts';
import { expressionElement, PropertyExpressions, ssisExpressions } from '../property-expressions.ts';
import { Unsupported } from '../report.ts';
import { lcidIn, legalName, nameFor, stored, unlessEmpty } from '../settings.ts';
import { unhonouredInTask } from '../unhonoured.ts';
import { readVariables, writeVariables } from '../variables.ts';
import {
  type Attributes,
  dts,
  dtsAttribute,
  find,
  findAll,
  integerIn,
  isTrue,
  type XmlElement,
} from '../xml/element.ts';
import { readConstraints, writeConstraints } from './constraints.ts';
import type { TaskMapping, TaskReading } from './mapping.ts';
import { mappings } from './registry.ts';

const commonExpressions = { disabled: 'Disable' };
const forcedOutcomes = { success: 0, failure: 1, completion: 2 };
const transactionRequired = '2';

type Executable = Pick<PackageDocument, 'description' | 'delayValidation' | 'maxErrors' | 'inert'>;

/** An event handler with no tasks would do nothing in SSIS either. */
function inertParts(xml: XmlElement): Inert[] {
  const named = (kind: Inert['kind'], all: XmlElement[]): Inert[] =>
    all.map((each) => ({ kind, name: nameOf(each) ?? '' }));
  const handlers = findAll(xml, 'EventHandlers/EventHandler').filter((each) => find(each, 'Executables/Executable'));
  return [
    ...named('eventHandler', handlers),
    ...named('logProvider', findAll(xml, 'LogProviders/LogProvider')),
    ...named('configuration', findAll(xml, 'Configurations/Configuration')),
    ...named('transaction', dtsAttribute(xml, 'TransactionOption') === transactionRequired ? [xml] : []),
    ...named('checkpoints', isTrue(dtsAttribute(xml, 'SaveCheckpoints')) ? [xml] : []),
  ];
}

/** What a package has in common with its tasks. */
export function readExecutable(xml: XmlElement, inertExpressions: readonly Inert[]): Executable {
  const maxErrors = integerIn(dtsAttribute(xml, 'MaxErrorCount'));
  return {
    description: dtsAttribute(xml, 'Description') || undefined,
    delayValidation: isTrue(dtsAttribute(xml, 'DelayValidation')) || undefined,
    maxErrors: maxErrors !== undefined && maxErrors >= 0 ? maxErrors : undefined,
    inert: unlessEmpty([...inertParts(xml), ...inertExpressions]),
  };
}

export const executableAttributes = ({ description, delayValidation, maxErrors }: Executable): Attributes => ({
  DelayValidation: delayValidation && 'True',
  Description: description,
  MaxErrorCount: maxErrors,
});

/** Gives the task its kind and properties. One that has no mapping, or that its mapping refuses, stays a placeholder. */
function readKind(reading: TaskReading): TaskMapping | undefined {
  const { task, xml } = reading;
  const mapping = mappings.find((each) => each.matches(xml));
  if (!mapping) {
    task.properties = stored(placeholderProperties(xml));
    return undefined;
  }
  try {
    const { values, faults } = parseSettings(taskDefinitionOf(mapping.kind).properties, stored(mapping.read(reading)));
    for (const { message } of faults) {
      const note = `${task.name} has a setting that Millrace cannot take, and gets its default. ${message}`;
      reading.reader.note('behaviour', note, { task: reading.id });
    }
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
    disabled: isTrue(dtsAttribute(xml, 'Disabled')) || undefined,
    forcedOutcome: nameFor(forcedOutcomes, dtsAttribute(xml, 'ForceExecutionResult')),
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
    ...expressions.claim({ ...commonExpressions, ...mapping?.expressions }),
    ...ofEnumerator.claim(mapping?.enumeratorExpressions ?? {}),
  });
  for (const note of unhonouredInTask(xml)) reader.note('behaviour', `${task.name} ${note}`, { task: id });
  Object.assign(task, readExecutable(xml, mapping ? [...expressions.inert(), ...ofEnumerator.inert()] : []));
}

/** The variables, tasks and constraints of a package or a task. */
export function readContents(reader: PackageReader, xml: XmlElement, id: Id | undefined, lcid: number): void {
  readVariables(reader, xml, id);
  for (const child of findAll(xml, 'Executables/Executable')) readTask(reader, child, id, lcid);
  readConstraints(reader, xml);
}

function writeTask(writer: PackageWriter, id: Id): XmlElement {
  const task = writer.document.tasks[id] as Task;
  const mapping = mappings.find(({ kind }) => kind === task.kind);
  if (!mapping && task.foreign === undefined)
    writer.refuse(`SSIS has no task like ${task.name}. Remove it.`, { task: id });
  const className = (writer.isLegacy && mapping?.classes[1]) || mapping?.classes[0];
  const attributes = {
    ...executableAttributes(task),
    CreationName: className,
    Disabled: task.disabled && 'True',
    DTSID: dtsidOf(id, task),
    ExecutableType: className,
    ForceExecutionResult: task.forcedOutcome && forcedOutcomes[task.forcedOutcome],
    LocaleID: -1,
    ObjectName: legalName(task.name),
  };
  const xml = keyed(dts('Executable', attributes, writeContents(writer, id)), id, task);
  const { values: properties } = parseSettings(taskDefinitionOf(task.kind).properties, task.properties);
  mapping?.write({ writer, id, task, xml, properties });
  const expressible = { ...commonExpressions, ...mapping?.expressions, ...mapping?.enumeratorExpressions };
  for (const [name, text] of ssisExpressions(writer, task, expressible, { task: id })) {
    const holder = nameFor(mapping?.enumeratorExpressions ?? {}, name) ? find(xml, 'ForEachEnumerator') : xml;
    holder?.children.unshift(expressionElement(name, text));
  }
  return xml;
}

export function writeContents(writer: PackageWriter, id: Id | undefined): XmlElement[] {
  const tasks = childrenOf(writer.document, id).map((child) => writeTask(writer, child));
  return [writeVariables(writer, id), dts('Executables', {}, tasks), writeConstraints(writer, id)];
}
