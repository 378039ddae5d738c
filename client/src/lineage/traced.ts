import type { Place } from '@millrace/shared/analysis';
import { portsOf } from '@millrace/shared/document';
import { type ColumnAt, type Lineage, lineageOf } from '@millrace/shared/lineage';
import { create } from 'zustand';
import { type DesignerState, useDesigner, useLighting } from '../state/index.ts';

/** The column whose way the canvas shows. */
export const useTraced = create<{ readonly at?: ColumnAt; readonly lineage?: Lineage }>(() => ({}));

function show(at: ColumnAt | undefined): void {
  const { history, analysis } = useDesigner.getState();
  const lineage = at && lineageOf(history.present, analysis, at);
  if (!lineage && !useTraced.getState().lineage) return;
  useTraced.setState({ at: lineage && at, lineage });
  // A caption says where the values go under another name.
  const captionOf = (names: ReadonlySet<string>): string =>
    names.size === 1 && names.has(lineage?.name ?? '') ? '' : [...names].join(', ');
  useLighting.setState({ lit: lineage && new Map([...lineage.way].map(([id, names]) => [id, captionOf(names)])) });
}

export const stopTracing = (): void => show(undefined);

/** Lights the way of the column at a place. An external column stands for the one that is mapped to it. */
export function traceColumn({ component = '', side, port = '', column, externalColumn }: Place): void {
  const owner = useDesigner.getState().analysis.components.get(component)?.component;
  if (!owner || !side || (column ?? externalColumn) === undefined) return;
  const mappings = portsOf(owner, side).find(({ name }) => name === port)?.externalMetadata?.mappings;
  const id = column ?? mappings?.[externalColumn ?? ''];
  show(id === undefined ? undefined : { component, side, port, column: id });
}

/** Closing the editor is not moving on: it is how the whole way comes into view. */
function hasMovedOn({ selection, editing }: DesignerState, earlier: DesignerState): boolean {
  if (editing !== undefined && editing !== earlier.editing) return true;
  return selection !== earlier.selection && !selection.some((id) => useTraced.getState().lineage?.way.has(id));
}

/** Keeps the way true to the package, until the user moves on or the canvas goes. Returns what ends that. */
export function followTracing(): () => void {
  const { focus } = useDesigner.getState();
  if (focus) traceColumn(focus);
  const unsubscribe = useDesigner.subscribe((state, earlier) => {
    if (state.analysis !== earlier.analysis) show(useTraced.getState().at);
    if (state.focus && state.focus !== earlier.focus) traceColumn(state.focus);
    else if (hasMovedOn(state, earlier)) stopTracing();
  });
  return () => {
    unsubscribe();
    stopTracing();
  };
}
