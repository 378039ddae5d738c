import {
  dataFlowKind,
  type EventName,
  handlerAround,
  type Id,
  type PackageDocument,
  type Position,
} from '@millrace/shared/document';
import type { Command } from '@millrace/shared/editing';
import {
  boundsAround,
  columnStep,
  inset,
  nodeHeight,
  nodeWidth,
  rowStep,
  type Scene,
  type Shape,
  sceneOf,
  snapped,
  tidySceneOf,
} from '@millrace/shared/layout';
import { chosenSpot } from '../canvas/index.ts';
import {
  closeEditor,
  edit,
  editPackage,
  fitCanvas,
  focusPane,
  openEditor,
  reveal,
  select,
  showFlow,
  showTasks,
  useDesigner,
} from '../state/index.ts';
import { counted, toast } from '../ui/index.ts';
import { duplicateTasks } from './duplicate.ts';
import { containerAt, shapesAround } from './scene.ts';

const present = (): PackageDocument => useDesigner.getState().history.present;

const shownHandler = (): Id | undefined => useDesigner.getState().handlerId;

export const presentScene = (): Scene => sceneOf(present(), shownHandler());

/** What holds a task or note that lies in this container of the canvas, or in none. */
const parentFor = (container: Shape | undefined): Id | undefined => container?.id ?? shownHandler();

/** The selected task, if it is all that is selected. */
export function soleTask({ selection, history } = useDesigner.getState()): Id | undefined {
  return selection.length === 1 ? selection.find((id) => history.present.tasks[id]) : undefined;
}

/** Stores the offsets of a scene's shapes, where they differ from those stored. */
const storeScene =
  (scene: Scene): Command =>
  (transaction) => {
    for (const { id, offset } of scene.values()) {
      const stored = transaction.document.layout[id];
      if (stored?.x !== offset.x || stored.y !== offset.y) transaction.place(id, offset);
    }
  };

/** An edit that first fixes everything where it is drawn, so that nothing jumps which the user did not move. */
const editScene: typeof edit = (command, options) =>
  edit((transaction) => {
    storeScene(sceneOf(transaction.document, shownHandler()))(transaction);
    return command(transaction);
  }, options);

interface Spot {
  readonly parent: Id | undefined;
  readonly position: Position;
}

const isEmpty = ({ id, type }: Shape): boolean =>
  type === 'container' && ![...presentScene().values()].some(({ parent }) => parent === id);

const offsetIn = (container: Shape | undefined, { x, y }: Position): Position =>
  snapped({ x: x - (container?.x ?? 0), y: y - (container?.y ?? 0) });

/** Where a new shape goes so as to lie under the pointer. */
function spotAt(point: Position): Spot {
  const container = containerAt(presentScene(), point);
  if (container && isEmpty(container)) return spotIn(container.id);
  const corner = { x: point.x - nodeWidth / 2, y: point.y - nodeHeight / 2 };
  return { parent: parentFor(container), position: offsetIn(container, corner) };
}

/** Under all that a container, an event handler or the package holds already. */
function spotIn(parent: Id | undefined): Spot {
  const handler = handlerAround(present(), parent);
  const shapes = [...sceneOf(present(), handler).values()].filter((shape) => (shape.parent ?? handler) === parent);
  const taken = boundsAround(shapes.map((shape) => ({ ...shape, ...shape.offset })));
  if (!taken) return { parent, position: { x: inset.left, y: inset.top } };
  return { parent, position: snapped({ x: taken.x, y: taken.y + taken.height + rowStep - nodeHeight }) };
}

const spotUnder = ({ parent, offset, width, height }: Shape): Spot => ({
  parent: parent ?? shownHandler(),
  position: snapped({ x: offset.x + (width - nodeWidth) / 2, y: offset.y + height + rowStep - nodeHeight }),
});

/** Without a point, the new task goes into the selected container if that is empty, or else follows the selected task. */
export function addTask(kind: string, point?: Position): void {
  const selected = point ? undefined : presentScene().get(soleTask() ?? '');
  const follows = selected && isEmpty(selected) ? undefined : selected;
  const spot = point ? spotAt(point) : follows ? spotUnder(follows) : spotIn(parentFor(selected));
  const added = editScene((transaction) => {
    const id = transaction.addTask(kind, spot);
    if (follows) transaction.putConstraint({ from: follows.id, to: id, outcome: 'success' });
    return id;
  });
  if (added) select([added.result]);
}

/** It is ready to be typed in. */
export function addNoteAmongTasks(): void {
  const corner = chosenSpot();
  const container = containerAt(presentScene(), corner);
  const added = editScene((transaction) => {
    const id = transaction.putNote({ text: 'Note', parent: parentFor(container) });
    transaction.place(id, offsetIn(container, corner));
    return id;
  });
  if (added) useDesigner.setState({ selection: [added.result], renaming: added.result });
}

/** Gives false if the constraint is refused, after saying why. */
export const join = (from: Id, to: Id): boolean =>
  editScene((transaction) => transaction.putConstraint({ from, to, outcome: 'success' })) !== undefined;

export function nudge(offsets: ReadonlyMap<Id, Position>): void {
  const move: Command = (transaction) => {
    for (const [id, offset] of offsets) transaction.place(id, offset);
  };
  editScene(move, { merge: `nudge ${[...offsets.keys()]}` });
}

/** Puts tasks and notes in a container, or in the package, and says what that costs in constraints. */
function moveInto(parent: Id | undefined, offsets: ReadonlyMap<Id, Position>): void {
  const { tasks, notes, constraints } = present();
  editScene((transaction) => {
    const arriving = [...offsets.keys()].filter((id) => tasks[id] && tasks[id].parent !== parent);
    if (arriving.length > 0) transaction.setTaskParent(arriving, parent);
    for (const [id, offset] of offsets) {
      if (notes[id] && notes[id].parent !== parent) transaction.putNote({ ...notes[id], parent }, id);
      transaction.place(id, offset);
    }
  });
  const lost = Object.keys(constraints).length - Object.keys(present().constraints).length;
  if (lost > 0) toast(`Removed ${counted(lost, 'constraint')}, since none can cross the border of a container.`);
}

/** The user goes along, if that is on another canvas. */
export function moveToContainer(id: Id, parent: Id | undefined): void {
  moveInto(parent, new Map([[id, spotIn(parent).position]]));
  if (!presentScene().has(id)) reveal({ task: id });
}

/** Ends a drag. Shapes from one container go to the one under the pointer, and a mixed lot stay in their own. */
export function drop(shapes: readonly Shape[], pointer: Position): void {
  if (new Set(shapes.map(({ parent }) => parent)).size > 1) {
    nudge(new Map(shapes.map(({ id, offset }) => [id, offset])));
    return;
  }
  const ids = shapes.map(({ id }) => id);
  const container = containerAt(presentScene(), pointer, ids);
  moveInto(parentFor(container), new Map(shapes.map((shape) => [shape.id, offsetIn(container, shape)])));
}

export function tidyTasks(): void {
  edit(storeScene(tidySceneOf(present(), shownHandler())));
  fitCanvas();
}

export function deleteSelectedTasks(): void {
  editScene((transaction) => {
    for (const id of useDesigner.getState().selection) {
      const { tasks, constraints, notes } = transaction.document;
      if (tasks[id]) transaction.removeTask(id);
      else if (constraints[id]) transaction.removeConstraint(id);
      else if (notes[id]) transaction.removeNote(id);
    }
  });
  focusPane('canvas');
}

export const selectAllTasks = (): void => select([...presentScene().keys()]);

export const selectedTasks = ({ selection, history } = useDesigner.getState()): Id[] =>
  selection.filter((id) => history.present.tasks[id]);

export function setDisabled(disabled: boolean): void {
  edit((transaction) => {
    for (const id of selectedTasks()) transaction.updateTask(id, { disabled });
  });
}

/** The copies go to the right of the originals. */
export function duplicateSelectedTasks(): void {
  const [scene, chosen] = [presentScene(), selectedTasks()];
  const isChosen = ({ id }: Shape): boolean => chosen.includes(id);
  const shapes = [...scene.values()].filter(
    (each) => isChosen(each) && !shapesAround(scene, each.parent).some(isChosen),
  );
  const across = (boundsAround(shapes)?.width ?? 0) + columnStep - nodeWidth;
  const added = editScene((transaction) => {
    const originals = shapes.map(({ id }) => id);
    const copies = duplicateTasks(transaction, useDesigner.getState().file ?? '', originals);
    for (const [index, { offset }] of shapes.entries())
      transaction.place(copies[index] as Id, { ...offset, x: offset.x + across });
    return copies;
  });
  if (added) select(added.result);
  focusPane('canvas');
}

/** Goes to the canvas of an event handler, or else to the package's own. */
export function goToTasks(handler: Id | undefined): void {
  showTasks(handler);
  focusPane('canvas');
}

/** From a data flow to the tasks around it, and from an event handler to its owner. */
export function goUp(): void {
  const { isControlFlowShown, handlerId = '' } = useDesigner.getState();
  goToTasks(isControlFlowShown ? handlerAround(present(), present().tasks[handlerId]?.parent) : shownHandler());
}

/** As the property of a place, it is the list of a task's or the package's event handlers. */
export const handlersProperty = 'eventHandlers';

export function listHandlers(owner: Id | undefined): void {
  if (owner === undefined) editPackage({ property: handlersProperty });
  else reveal({ task: owner, property: handlersProperty });
  focusPane('editor');
}

/** Its empty canvas opens. */
export function addHandler(owner: Id | undefined, event: EventName): void {
  const added = edit((transaction) => transaction.addEventHandler(owner, event));
  if (!added) return;
  goToTasks(added.result);
  closeEditor();
}

/** Goes into a data flow, and opens the editor of any other task or of a constraint. */
export function enter(id: Id): void {
  if (present().tasks[id]?.kind === dataFlowKind) {
    showFlow(id);
    focusPane('canvas');
  } else openEditor(id);
}
