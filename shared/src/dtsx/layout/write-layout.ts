import {
  type Box,
  dataFlowKind,
  enclosingTasks,
  type Id,
  type PackageDocument,
  sortedEntries,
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

function taskLayouts({ tasks, layout }: PackageDocument): XmlElement[] {
  return sortedEntries(tasks).flatMap(([Id, { kind, parent }]) => {
    const box = layout[Id];
    if (!box) return [];
    const frame = frameOf(box, parent !== undefined);
    if (box.height === undefined || box.width === undefined)
      return taskDefinitionOf(kind).isContainer ? [] : [element('NodeLayout', { Id, ...frame })];
    const PanelSize = pair(box.width / scale.x, box.height / scale.y - ssisHeaderHeight);
    return [
      element('ContainerLayout', { Id, HeaderHeight: ssisHeaderHeight, IsExpanded: 'True', PanelSize, ...frame }),
    ];
  });
}

/** The drawing of the control flow and of each data flow. Visual Studio routes the lines itself. */
export function writeLayout(document: PackageDocument): XmlElement[] {
  const flowOf = (parent: Id | undefined): Id | undefined =>
    enclosingTasks(document, parent).find((id) => document.tasks[id]?.kind === dataFlowKind);
  const notes = sortedEntries(document.notes);
  const surface = (flowId: Id | undefined, nodes: XmlElement[]): XmlElement => {
    const annotations = notes
      .filter(([, { parent }]) => flowOf(parent) === flowId)
      .map(([id, { text, parent }]) =>
        element('AnnotationLayout', {
          Text: text.replace(/\r?\n/g, '\r\n'),
          ParentId: parent ?? 'Package',
          Id: guidFrom(id).slice(1, -1).toLowerCase(),
          ...frameOf({ x: 0, y: 0, width: 240, height: 100, ...document.layout[id] }, parent !== flowId),
        }),
      );
    const items = [...nodes, ...annotations];
    const graph = element('GraphLayout', { Capacity: items.length, xmlns: namespace }, items);
    const name = { 'design-time-name': flowId ?? 'Package' };
    return element(flowId ? 'TaskHost' : 'Package', name, [element('LayoutInfo', {}, [graph])]);
  };
  const flows = sortedEntries(document.tasks)
    .filter(([, { kind }]) => kind === dataFlowKind)
    .map(([flowId, flow]) => {
      const ids = Object.keys(flow.components).sort();
      return surface(
        flowId,
        ids.map((Id) => element('NodeLayout', { Id, ...frameOf(positionOf(document, flow, Id), false) })),
      );
    });
  return [surface(undefined, taskLayouts(document)), ...flows];
}
