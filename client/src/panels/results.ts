export { PreviewPanel } from './preview.tsx';
export { RunsPanel } from './runs.tsx';
