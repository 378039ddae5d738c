import type { Place } from '@millrace/shared/analysis';
import { flowIdOf, type Id } from '@millrace/shared/document';
import { updateModel, useDesigner } from './store.ts';

export const select = (selection: readonly Id[]): void => useDesigner.setState({ selection });

export const openEditor = (id: Id): void => useDesigner.setState({ selection: [id], editing: id, focus: undefined });

export const closeEditor = (): void => useDesigner.setState({ editing: undefined, focus: undefined });

export const showFlow = (flowId: Id): void => updateModel({ flowId, focus: undefined });

/** Takes the user to a place: the canvas selects and centres it, and the editor opens at the very column. */
export function reveal(place: Place): void {
  const { history, flowId } = useDesigner.getState();
  const target = place.component ?? place.path;
  updateModel({
    flowId: (target && flowIdOf(history.present, target)) ?? place.task ?? flowId,
    selection: target ? [target] : [],
    editing: place.component,
    focus: { ...place },
  });
}
