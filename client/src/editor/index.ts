export { AdvancedEditor } from './advanced-editor.tsx';
export { ConnectionsPanel } from './connection/connections-panel.tsx';
export { VariablesPanel } from './variables/variables-panel.tsx';
