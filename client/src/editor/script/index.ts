export { ScriptEditor as default } from './lazy-editor.tsx';
