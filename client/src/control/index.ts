export { addTask, soleTask } from './actions.ts';
export { Breadcrumb } from './breadcrumb.tsx';
export { taskChoices } from './choices.tsx';
export { controlCommands, controlMenu } from './commands.ts';
export { ControlCanvas } from './control-canvas.tsx';
export { ControlDialogs } from './dialogs.tsx';
export { lookOf } from './wording.ts';
