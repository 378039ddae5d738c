export { PackagePropertiesDialog } from './general-settings.tsx';
export { ControlEditor } from './task-editor.tsx';
