import type { Place } from '@millrace/shared/analysis';
import { flowIdOf, type Id } from '@millrace/shared/document';
import { updateModel, useDesigner } from './store.ts';
import { showPanel, useView } from './view.ts';

export const select = (selection: readonly Id[]): void => useDesigner.setState({ selection });

export const openEditor = (id: Id): void => useDesigner.setState({ selection: [id], editing: id, focus: undefined });

export const closeEditor = (): void => useDesigner.setState({ editing: undefined, focus: undefined });

export const showFlow = (flowId: Id): void => updateModel({ flowId, isControlFlowShown: false, focus: undefined });

/** A focus on nothing brings the whole canvas into view. */
export const fitCanvas = (): void => useDesigner.setState({ focus: {} });

/** The data flow that the user leaves is selected, so that they can see where they were. */
export function showControlFlow(): void {
  const { flowId, isControlFlowShown } = useDesigner.getState();
  if (!isControlFlowShown) updateModel({ isControlFlowShown: true, selection: [flowId], focus: undefined });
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
    updateModel({ isControlFlowShown: true, selection: [amongTasks], editing: amongTasks, focus });
  }
}
