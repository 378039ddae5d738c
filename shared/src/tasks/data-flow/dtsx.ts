import { dataFlowKind, type Path, sortedEntries, type Task } from '../../document/index.ts';
import { keyed, keyOf, nameOf, portKey } from '../../dtsx/carry/references.ts';
import { FlowReader } from '../../dtsx/flow/flow-reader.ts';
import { readComponent } from '../../dtsx/flow/read-component.ts';
import { writeComponent } from '../../dtsx/flow/write-component.ts';
import { byName } from '../../dtsx/settings.ts';
import { objectData, type TaskMapping, type TaskWriting } from '../../dtsx/tasks/mapping.ts';
import { assign, descendants, element, find, findAll, type XmlElement } from '../../dtsx/xml/element.ts';

const path = 'ObjectData/pipeline';

/** Each component after those that feed it, so that it finds their columns. Those in a cycle come last. */
function inFlowOrder({ reader, paths }: FlowReader, components: readonly XmlElement[]): XmlElement[] {
  const owners = new Map(components.flatMap((each) => descendants(each).map((part) => [part, each])));
  const ownerOf = (refId = ''): XmlElement | undefined => owners.get(reader.byRefId.get(refId) ?? reader.root);
  const waiting = new Map(components.map((each) => [each, { feeders: 0, fed: [] as XmlElement[] }]));
  for (const { attributes } of paths) {
    const [from, to] = [ownerOf(attributes.startId), ownerOf(attributes.endId)];
    const follower = to && waiting.get(to);
    if (!from || !follower) continue;
    follower.feeders++;
    waiting.get(from)?.fed.push(to);
  }
  const order = new Set(components.filter((each) => waiting.get(each)?.feeders === 0));
  for (const component of order) {
    for (const next of waiting.get(component)?.fed ?? []) {
      const follower = waiting.get(next);
      if (follower && --follower.feeders === 0) order.add(next);
    }
  }
  return [...new Set([...order, ...components])];
}

function readPaths(flow: FlowReader, task: Task): void {
  const { reader } = flow;
  for (const xml of flow.paths) {
    const [start, end] = [xml.attributes.startId, xml.attributes.endId].map((refId) => reader.byRefId.get(refId ?? ''));
    const [from, to] = [start && flow.ports.get(start), end && flow.ports.get(end)];
    if (!start || !from || !to) continue;
    const id = reader.mintId(`${task.components[from.component]?.name} ${task.components[to.component]?.name}`);
    if (nameOf(xml) === nameOf(start)) assign(xml, { name: undefined });
    keyed(xml, id);
    task.paths[id] = { from, to };
  }
}

/** It has no name yet: unless it was given one, it takes that of its output. */
const writePath = ([id, path]: [string, Path]): XmlElement =>
  keyed(element('path', { startId: portKey('output', path.from), endId: portKey('input', path.to) }), id, path);

/** Some columns, such as an error output's ErrorReason, are Millrace's own. Nothing in SSIS can supply them. */
function refuseOwnColumns({ writer, id }: TaskWriting<unknown>, components: readonly XmlElement[]): void {
  const written = new Set(components.flatMap((each) => descendants(each).map(keyOf)));
  for (const xml of components) {
    for (const { attributes } of findAll(xml, 'inputs/input/inputColumns/inputColumn')) {
      const origin = attributes.lineageId?.split(/[./]/)[0];
      if (!attributes.cachedDataType || written.has(attributes.lineageId) || !written.has(origin)) continue;
      const message = `${nameOf(xml)} uses ${attributes.cachedName}, a column that SSIS does not have. Stop using it.`;
      writer.refuse(message, { task: id, component: keyOf(xml) });
    }
  }
}

export const dataFlow: TaskMapping = {
  kind: dataFlowKind,
  classes: ['Microsoft.Pipeline', 'SSIS.Pipeline.3'],
  matches: (xml) => find(xml, path) !== undefined,

  read(reading) {
    const flow = new FlowReader(reading);
    const components = findAll(reading.xml, `${path}/components/component`);
    for (const xml of inFlowOrder(flow, components)) readComponent(flow, xml);
    readPaths(flow, reading.task);
    return {};
  },

  write(writing) {
    const { task, xml } = writing;
    const components = byName(task.components).flatMap(([id]) => writeComponent(writing, id) ?? []);
    refuseOwnColumns(writing, components);
    const paths = sortedEntries(task.paths);
    const lists = [element('components', {}, components), element('paths', {}, paths.map(writePath))];
    xml.children.push(objectData(element('pipeline', { version: 1 }, lists)));
  },
};
