import { dataFlowIds, isHandler } from '@millrace/shared/document';
import * as z from 'zod';
import { messageOf } from './api.ts';
import { currentFile, openPackage, packageNameOf, useOpening } from './packages.ts';
import { reveal, showFlow, showTasks } from './selection.ts';
import { recall, remember } from './storage.ts';
import { type DesignerState, soleFlowOf, thePackage, updateModel, useDesigner } from './store.ts';
import { loadWorkspace, useWorkspace } from './workspace.ts';

const lastOpenedKey = (): string => `last-opened:${useWorkspace.getState().name}`;

/** The package that was open last time or, on a first visit, the first. */
function usualPackage(): string | undefined {
  const { packages } = useWorkspace.getState();
  const last = recall(lastOpenedKey(), z.string());
  return packages.find((file) => file === last) ?? packages[0];
}

/** Opens what the address names: `?package=…`, and within it a `component`, `task`, `constraint`, `flow` or `handler`. */
export async function followLocation(): Promise<void> {
  const query = new URLSearchParams(location.search);
  useOpening.setState({ isLoading: true });
  try {
    await loadWorkspace();
  } catch (error) {
    useOpening.setState({ isLoading: false, failure: { message: messageOf(error) } });
    return;
  }
  await openPackage(query.get('package') ?? usualPackage());
  const { analysis, history } = useDesigner.getState();
  const { component = '', task = '', constraint = '', flow = '', handler = '' } = Object.fromEntries(query);
  inPlace(() => {
    if (analysis.components.has(component)) reveal({ component });
    else if (Object.hasOwn(history.present.tasks, task)) reveal({ task });
    else if (Object.hasOwn(history.present.constraints, constraint)) reveal({ constraint });
    else if (dataFlowIds(history.present).includes(flow)) showFlow(flow);
    else if (isHandler(history.present.tasks[handler])) showTasks(handler);
  });
}

/** What a link needs, besides the package, to lead to the canvas that is shown. */
export function canvasInAddress({
  flowId,
  handlerId,
  isControlFlowShown,
  history,
}: DesignerState): Record<string, string> {
  if (isControlFlowShown) return handlerId === undefined ? {} : { handler: handlerId };
  return flowId === soleFlowOf(history.present) ? {} : { flow: flowId };
}

function placeInAddress(state: DesignerState): Record<string, string> {
  const { editing = thePackage, isControlFlowShown, history } = state;
  if (editing === thePackage) return canvasInAddress(state);
  if (!isControlFlowShown) return { component: editing };
  return history.present.tasks[editing] ? { task: editing } : { constraint: editing };
}

/** What an entry of the browser's history keeps, so that Back can return to a canvas without opening its package again. */
const entrySchema = z.object({
  flowId: z.string().optional(),
  handlerId: z.string().optional(),
  editing: z.string().optional(),
});

const canvasKeyOf = ({ flowId, handlerId }: z.infer<typeof entrySchema>): string | undefined => flowId ?? handlerId;

let isInPlace = false;

/** Follows the address, and so adds no entry to the history. */
function inPlace(move: () => void): void {
  isInPlace = true;
  try {
    move();
  } finally {
    isInPlace = false;
  }
}

/** Another package, or another canvas of the same, gets an entry of its own. */
function writeLocation({ mayAddCanvas }: { readonly mayAddCanvas: boolean }): void {
  const file = currentFile();
  if (useOpening.getState().isLoading || file === undefined) return;
  const state = useDesigner.getState();
  const { isControlFlowShown, flowId, handlerId, editing } = state;
  const entry = isControlFlowShown ? { handlerId, editing } : { flowId, editing };
  const search = `?${new URLSearchParams({ package: file, ...placeInAddress(state) })}`;
  document.title = `${packageNameOf(file)} · Millrace`;
  remember(lastOpenedKey(), file);
  const earlier = entrySchema.safeParse(history.state).data;
  const isOtherPackage = (new URLSearchParams(location.search).get('package') ?? file) !== file;
  const isOtherCanvas = mayAddCanvas && earlier !== undefined && canvasKeyOf(earlier) !== canvasKeyOf(entry);
  history[isOtherPackage || isOtherCanvas ? 'pushState' : 'replaceState'](entry, '', search);
}

/** Within the open package, the undo history and the run that is shown stay. */
function followHistory(): void {
  const entry = entrySchema.safeParse(history.state).data;
  const isOpen = new URLSearchParams(location.search).get('package') === useDesigner.getState().file;
  if (!entry || !isOpen || useOpening.getState().isLoading) return void followLocation();
  const { flowId, handlerId, editing } = entry;
  const canvas = flowId === undefined ? { isControlFlowShown: true, handlerId } : { isControlFlowShown: false, flowId };
  inPlace(() => updateModel({ ...canvas, editing, selection: editing ? [editing] : [], focus: undefined }));
}

/** Keeps the address and the designer in step, in both directions. */
export function startLocation(): void {
  useOpening.subscribe(() => writeLocation({ mayAddCanvas: false }));
  const followed = ['file', 'editing', 'flowId', 'handlerId', 'isControlFlowShown'] as const;
  useDesigner.subscribe((state, earlier) => {
    if (followed.some((key) => state[key] !== earlier[key])) writeLocation({ mayAddCanvas: !isInPlace });
  });
  window.addEventListener('popstate', followHistory);
  void followLocation();
}
