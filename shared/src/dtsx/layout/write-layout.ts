import {
  type Box,
  dataFlowKind,
  enclosingTasks,
  eventHandlerKind,
  type Id,
  type PackageDocument,
  sortedEntries,
  type Task,
} from '../../document/index.ts';
import { nodeWidth, positionOf } from '../../layout/index.ts';
import { taskDefinitionOf } from '../../tasks/index.ts';
import { guidFrom } from '../carry/foreign.ts';
import { element, type XmlElement } from '../xml/element.ts';
import { containerInset, scale, ssisHeaderHeight, ssisNode } from './scale.ts';

const namespace =
  'clr-namespace:Microsoft.SqlServer.IntegrationServices.Designer.Model.Serialization;assembly=Microsoft.SqlServer.IntegrationServices.Graph';

const pair = (first: number, second: number): string => `${Number(first.toFixed(2))},${Number(second.toFixed(2))}`;

function frameOf({ x, y, width, height }: Box, isWithin: boolean): { TopLeft: string; Size: string } {
  const [left, top] = isWithin ? [x - containerInset.x, y - containerInset.y] : [x, y];
  if (width !== undefined && height !== undefined)
    return { TopLeft: pair(left / scale.x, top / scale.y), Size: pair(width / scale.x, height / scale.y) };
  return {
    TopLeft: pair((left + nodeWidth / 2) / scale.x - ssisNode.width / 2, top / scale.y),
    Size: pair(ssisNode.width, ssisNode.height),
  };
}

/** The data flow or event handler on whose canvas the contents of `parent` are drawn, unless it is the package's. */
const canvasOf = (document: PackageDocument, parent: Id | undefined): Id | undefined =>
  enclosingTasks(document, parent).findLast((id) =>
    [dataFlowKind, eventHandlerKind].includes(document.tasks[id]?.kind ?? ''),
  );

function taskLayouts(document: PackageDocument, canvas: Id | undefined): XmlElement[] {
  return sortedEntries(document.tasks).flatMap(([Id, { kind, parent }]) => {
    const box = document.layout[Id];
    if (!box || kind === eventHandlerKind || canvasOf(document, parent) !== canvas) return [];
    const frame = frameOf(box, parent !== canvas);
    if (box.height === undefined || box.width === undefined)
      return taskDefinitionOf(kind).isContainer ? [] : [element('NodeLayout', { Id, ...frame })];
    const PanelSize = pair(box.width / scale.x, box.height / scale.y - ssisHeaderHeight);
    return [
      element('ContainerLayout', { Id, HeaderHeight: ssisHeaderHeight, IsExpanded: 'True', PanelSize, ...frame }),
    ];
  });
}

const noteLayouts = (document: PackageDocument, canvas: Id | undefined): XmlElement[] =>
  sortedEntries(document.notes)
    .filter(([, { parent }]) => canvasOf(document, parent) === canvas)
    .map(([id, { text, parent }]) =>
      element('AnnotationLayout', {
        Text: text.replace(/\r?\n/g, '\r\n'),
        ParentId: parent ?? 'Package',
        Id: guidFrom(id).slice(1, -1).toLowerCase(),
        ...frameOf({ x: 0, y: 0, width: 240, height: 100, ...document.layout[id] }, parent !== canvas),
      }),
    );

function surface(tag: string, name: string, items: XmlElement[]): XmlElement {
  const graph = element('GraphLayout', { Capacity: items.length, xmlns: namespace }, items);
  return element(tag, { 'design-time-name': name }, [element('LayoutInfo', {}, [graph])]);
}

/** The drawing of the control flow, and of each data flow and event handler. Visual Studio routes the lines itself. */
export function writeLayout(document: PackageDocument): XmlElement[] {
  const drawnOn = (canvas: Id | undefined): XmlElement[] => [
    ...taskLayouts(document, canvas),
    ...noteLayouts(document, canvas),
  ];
  const ofKind = (wanted: string): [Id, Task][] =>
    sortedEntries(document.tasks).filter(([, { kind }]) => kind === wanted);
  const flows = ofKind(dataFlowKind).map(([id, flow]) => {
    const nodes = Object.keys(flow.components)
      .sort()
      .map((Id) => element('NodeLayout', { Id, ...frameOf(positionOf(document, flow, Id), false) }));
    return surface('TaskHost', id, [...nodes, ...noteLayouts(document, id)]);
  });
  const handlers = ofKind(eventHandlerKind).flatMap(([id]) => {
    const items = drawnOn(id);
    return items.length > 0 ? surface('DtsEventHandler', id, items) : [];
  });
  return [surface('Package', 'Package', drawnOn(undefined)), ...flows, ...handlers];
}
