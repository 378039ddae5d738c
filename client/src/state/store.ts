import {
  type Analysis,
  analyze,
  type ComponentAnalysis,
  createEnvironment,
  type Environment,
  type Place,
} from '@millrace/shared/analysis';
import {
  childrenOf,
  dataFlowIds,
  dataFlowKind,
  flowIdOf,
  handlerAround,
  type Id,
  isHandler,
  newPackage,
  type PackageDocument,
  type Task,
} from '@millrace/shared/document';
import { type History, type Notification, startHistory } from '@millrace/shared/editing';
import * as z from 'zod';
import { create } from 'zustand';
import { recall } from './storage.ts';

/** Stands for the package itself where an id is wanted. */
export const thePackage = '$package';

interface LoggedNotification extends Notification {
  readonly serial: number;
  readonly time: Date;
}

export interface DesignerState {
  /** The open package. While there is none, `history` holds an empty one. */
  readonly file?: string;
  readonly history: History;
  readonly environment: Environment;
  /** Always that of `history.present` in `environment`. */
  readonly analysis: Analysis;
  /** The data flow on the canvas, unless the control flow is shown in its place. */
  readonly flowId: Id;
  readonly isControlFlowShown: boolean;
  /** The event handler whose tasks are shown, or within which the data flow on the canvas lies. */
  readonly handlerId?: Id;
  /** Of the canvas that is shown: components and paths, or tasks and constraints, and notes. */
  readonly selection: readonly Id[];
  /** The component, task, event handler or constraint in the docked editor, or `thePackage`. */
  readonly editing?: Id;
  /** What is having its name or its text typed on the canvas. */
  readonly renaming?: Id;
  /** Where the user asked to be taken. It is a new object each time. */
  readonly focus?: Place;
  readonly isOffline: boolean;
  /** The keys of the questions that the server has yet to answer. */
  readonly asking: ReadonlySet<string>;
  /** The components whose metadata the user is refreshing. */
  readonly refreshing: ReadonlySet<Id>;
  /** Newest first. */
  readonly notifications: readonly LoggedNotification[];
}

function initialState(): DesignerState {
  const [document, environment] = [newPackage(), createEnvironment()];
  return {
    history: startHistory(document),
    environment,
    analysis: analyze(document, environment),
    flowId: '',
    isControlFlowShown: false,
    selection: [],
    isOffline: recall('offline', z.boolean()) ?? false,
    asking: new Set(),
    refreshing: new Set(),
    notifications: [],
  };
}

export const useDesigner = create<DesignerState>(initialState);

/** The data flow that is all of a package's control flow. Such a package opens at it. */
export function soleFlowOf(document: PackageDocument): Id | undefined {
  const [first = '', ...others] = childrenOf(document, undefined);
  return others.length === 0 && document.tasks[first]?.kind === dataFlowKind ? first : undefined;
}

/** Whether a task, constraint or note is on the canvas of this event handler, or else on the package's own. */
function isAmongTasks(document: PackageDocument, id: Id, handlerId: Id | undefined): boolean {
  const { tasks, constraints, notes } = document;
  const drawn = tasks[constraints[id]?.to ?? id] ?? (flowIdOf(document, id) ? undefined : notes[id]);
  if (!drawn) return id in constraints;
  return !isHandler(tasks[id]) && handlerAround(document, drawn.parent) === handlerId;
}

/** The one way to change the history or the environment: it analyses again, and lets go of what no longer exists. */
export function updateModel(changes: Partial<DesignerState>): void {
  const state = { ...useDesigner.getState(), ...changes };
  const isOpening = 'file' in changes;
  // A formula can read the package's name, which its key leaves out.
  const environment = isOpening ? { ...state.environment, values: new Map() } : state.environment;
  const document = state.history.present;
  const flowIds = dataFlowIds(document);
  const isFlowKept = flowIds.includes(state.flowId);
  const flowId = isFlowKept ? state.flowId : (soleFlowOf(document) ?? flowIds[0] ?? '');
  const isControlFlowShown = isOpening ? !soleFlowOf(document) : state.isControlFlowShown || !isFlowKept;
  const handlerId = handlerAround(document, isControlFlowShown ? state.handlerId : flowId);
  const isShown = (id: Id | undefined): boolean =>
    id !== undefined &&
    (isControlFlowShown ? isAmongTasks(document, id, handlerId) : flowIdOf(document, id) === flowId);
  const hasNoShape = state.editing === thePackage || (isControlFlowShown && state.editing === handlerId);
  useDesigner.setState({
    ...changes,
    environment,
    analysis: analyze(document, environment),
    flowId,
    isControlFlowShown,
    handlerId,
    selection: state.selection.every(isShown) ? state.selection : state.selection.filter(isShown),
    editing: isShown(state.editing) || hasNoShape ? state.editing : undefined,
    renaming: isShown(state.renaming) ? state.renaming : undefined,
  });
}

let lastSerial = 0;

/** The log with these added to it. */
export function logged(fired: readonly Notification[]): readonly LoggedNotification[] {
  const { notifications } = useDesigner.getState();
  if (fired.length === 0) return notifications;
  const entries = fired.map((notification) => ({ ...notification, serial: ++lastSerial, time: new Date() }));
  return [...entries.reverse(), ...notifications].slice(0, 200);
}

export const shownFlow = ({ history, flowId, isControlFlowShown }: DesignerState): Task | undefined =>
  isControlFlowShown ? undefined : history.present.tasks[flowId];

export const useDocument = (): PackageDocument => useDesigner((state) => state.history.present);

/** Renders again only when this component's own analysis changes. */
export const useComponentAnalysis = (id: Id): ComponentAnalysis | undefined =>
  useDesigner((state) => state.analysis.components.get(id));

export const useIsRefreshing = (id: Id): boolean => useDesigner((state) => state.refreshing.has(id));
