export { ControlEditor } from './task-editor.tsx';
