import './jitless.ts';
import './ui/tokens.css';
import '@fontsource-variable/inter';
import '@fontsource-variable/jetbrains-mono';
import '@xyflow/react/dist/base.css';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { onClipboardEvent } from './canvas/index.ts';
import { Designer } from './shell/designer.tsx';
import { runShortcut } from './shell/shortcuts.ts';
import { startDesigner } from './state/index.ts';

startDesigner();
window.addEventListener('keydown', runShortcut);
for (const type of ['cut', 'copy', 'paste'] as const) window.addEventListener(type, onClipboardEvent);

// The browser would leave the designer to show a file that was dropped beside the canvas.
for (const type of ['dragover', 'drop'] as const) {
  window.addEventListener(type, (event) => event.dataTransfer?.types.includes('Files') && event.preventDefault());
}

createRoot(document.getElementById('root') as HTMLElement).render(
  <StrictMode>
    <Designer />
  </StrictMode>,
);
