export {
  addNoteAmongTasks,
  addTask,
  deleteSelectedTasks,
  duplicateSelectedTasks,
  enter,
  goUp,
  listHandlers,
  selectAllTasks,
  selectedTasks,
  setDisabled,
  soleTask,
  tidyTasks,
} from './actions.ts';
export { Breadcrumb } from './breadcrumb.tsx';
export { taskChoices } from './choices.tsx';
export { ControlCanvas } from './control-canvas.tsx';
export { JoinDialog } from './join-dialog.tsx';
export { lookOf } from './wording.ts';
