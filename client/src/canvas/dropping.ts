import { nodeWidth } from '@millrace/shared/layout';
import { useReactFlow } from '@xyflow/react';
import type { DragEvent, DragEventHandler } from 'react';
import { focusPane, toastError, uploadFile } from '../state/index.ts';
import { toast } from '../ui/index.ts';
import { addFileSource } from './actions.ts';
import { allTools, applyTool } from './tools.ts';

export const dataTypes = {
  tool: 'application/x-millrace-tool',
  task: 'application/x-millrace-task',
  file: 'application/x-millrace-file',
};

/** For something that can be dragged onto the canvas: a tool by its title, or a file by its path. */
export const dragProps = (
  what: keyof typeof dataTypes,
  name: string,
): { draggable: true; onDragStart: DragEventHandler } => ({
  draggable: true,
  onDragStart({ dataTransfer }) {
    dataTransfer.setData(dataTypes[what], name);
    dataTransfer.effectAllowed = 'copy';
  },
});

/** The canvas takes tools, the workspace's files, and files from the desktop, which it uploads. */
export function useDropping(): Record<'onDragOver' | 'onDrop', DragEventHandler> {
  const { screenToFlowPosition } = useReactFlow();

  function onDragOver(event: DragEvent): void {
    const accepted = ['Files', dataTypes.tool, dataTypes.file];
    if (event.dataTransfer.types.some((type) => accepted.includes(type))) event.preventDefault();
  }

  async function onDrop(event: DragEvent): Promise<void> {
    event.preventDefault();
    const { dataTransfer, clientX, clientY } = event;
    const pointer = screenToFlowPosition({ x: clientX, y: clientY });
    const position = { x: pointer.x - nodeWidth / 2, y: pointer.y - 26 };
    const tool = allTools().find(({ title }) => title === dataTransfer.getData(dataTypes.tool));
    const path = dataTransfer.getData(dataTypes.file);
    focusPane('canvas');
    if (tool) applyTool(tool, position);
    if (path) addFileSource(path, position);
    for (const file of [...dataTransfer.files]) {
      await uploadFile(file).then((uploaded) => {
        toast(`Uploaded ${uploaded.path}.`);
        addFileSource(uploaded.path, position);
      }, toastError);
    }
  }

  return { onDragOver, onDrop };
}
