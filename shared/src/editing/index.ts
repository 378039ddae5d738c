export * from './component-editor.ts';
export type { TaskSettings } from './control-flow.ts';
export * from './history.ts';
export type { Notification } from './host.ts';
export * from './input-editor.ts';
export * from './output-editor.ts';
export * from './path-rules.ts';
export { Refusal, refuse } from './refusal.ts';
export * from './transaction.ts';
