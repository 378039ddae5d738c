import type { Place } from '@millrace/shared/analysis';
import { enclosingTasks, flowIdOf, handlerAround, type Id, isHandler } from '@millrace/shared/document';
import { thePackage, updateModel, useDesigner } from './store.ts';
import { showPanel, useView } from './view.ts';

export const select = (selection: readonly Id[]): void => useDesigner.setState({ selection });

/** An event handler has no shape to select. */
export function openEditor(id: Id): void {
  const selection = isHandler(useDesigner.getState().history.present.tasks[id]) ? [] : [id];
  useDesigner.setState({ selection, editing: id, focus: undefined });
}

export const editPackage = (focus?: Place): void => useDesigner.setState({ selection: [], editing: thePackage, focus });

/** Whether it is a setting of the package itself. */
export const isOfPackage = ({ property, task, component, constraint, variable, connectionId }: Place): boolean =>
  property !== undefined && (task ?? component ?? constraint ?? variable ?? connectionId) === undefined;

export const closeEditor = (): void => useDesigner.setState({ editing: undefined, focus: undefined });

export const showFlow = (flowId: Id): void => updateModel({ flowId, isControlFlowShown: false, focus: undefined });

/** A focus on nothing brings the whole canvas into view. */
export const fitCanvas = (): void => useDesigner.setState({ focus: {} });

/**
 * Shows the canvas of an event handler, or else the package's own. The task that the user comes out of is selected, so
 * that they can see where they were.
 */
export function showTasks(handlerId: Id | undefined): void {
  const state = useDesigner.getState();
  const { present } = state.history;
  const left = enclosingTasks(present, state.isControlFlowShown ? state.handlerId : state.flowId);
  const selection = left.filter((id) => handlerAround(present, id) === handlerId).slice(-1);
  updateModel({ isControlFlowShown: true, handlerId, selection, focus: undefined });
}

/** Takes the user to a place: the canvas selects and centres it, and the editor opens at the very column. */
export function reveal(place: Place): void {
  const { history, flowId } = useDesigner.getState();
  const focus = { ...place };
  const inFlow = place.component ?? place.path;
  const amongTasks = place.constraint ?? place.task;
  if (inFlow !== undefined) {
    const home = flowIdOf(history.present, inFlow) ?? place.task ?? flowId;
    updateModel({ flowId: home, isControlFlowShown: false, selection: [inFlow], editing: place.component, focus });
  } else if (place.variable !== undefined || place.connectionId !== undefined) {
    if (place.variable === undefined) useView.setState({ sidebarTab: 'connections' });
    else showPanel('variables');
    useDesigner.setState({ focus });
  } else if (amongTasks !== undefined) {
    const { present } = history;
    const handlerId = handlerAround(present, present.constraints[amongTasks]?.to ?? amongTasks);
    updateModel({ isControlFlowShown: true, handlerId, selection: [amongTasks], editing: amongTasks, focus });
  } else if (isOfPackage(place)) editPackage(focus);
}
