import type { DragEvent, DragEventHandler } from 'react';
import { focusPane, toastError, uploadFile } from '../state/index.ts';
import { toast } from '../ui/index.ts';
import { addFileSource } from './adding.ts';
import { aimAt, takeDropTarget } from './drop-target.ts';
import { pointOf } from './gestures.ts';
import { cardPositionAt } from './spot.ts';
import { allTools, applyTool, type Tool } from './tools.ts';

export const dataTypes = {
  tool: 'application/x-millrace-tool',
  task: 'application/x-millrace-task',
  file: 'application/x-millrace-file',
};

/** A drag shows its types before the drop, but not its data. */
const insertableType = 'application/x-millrace-transform';

const toolTitled = (name: string): Tool | undefined => allTools().find(({ title }) => title === name);

/** For something that can be dragged onto the canvas: a tool by its title, or a file by its path. */
export const dragProps = (
  what: keyof typeof dataTypes,
  name: string,
): { draggable: true; onDragStart: DragEventHandler } => ({
  draggable: true,
  onDragStart({ dataTransfer }) {
    dataTransfer.setData(dataTypes[what], name);
    if (what === 'tool' && toolTitled(name)?.role === 'transform') dataTransfer.setData(insertableType, name);
    dataTransfer.effectAllowed = 'copy';
  },
});

function onDragOver(event: DragEvent): void {
  const accepted = ['Files', dataTypes.tool, dataTypes.file];
  if (event.dataTransfer.types.some((type) => accepted.includes(type))) event.preventDefault();
  if (event.dataTransfer.types.includes(insertableType)) aimAt(pointOf(event));
}

async function onDrop(event: DragEvent): Promise<void> {
  event.preventDefault();
  const { dataTransfer } = event;
  const position = cardPositionAt(pointOf(event));
  const tool = toolTitled(dataTransfer.getData(dataTypes.tool));
  const path = dataTransfer.getData(dataTypes.file);
  focusPane('canvas');
  if (tool) {
    aimAt(pointOf(event));
    applyTool(tool, { position, path: takeDropTarget() });
  }
  if (path) addFileSource(path, position);
  for (const file of [...dataTransfer.files]) {
    await uploadFile(file).then((uploaded) => {
      toast(`Uploaded ${uploaded.path}.`);
      addFileSource(uploaded.path, position);
    }, toastError);
  }
}

/** The canvas takes tools, the workspace's files, and files from the desktop, which it uploads. */
export const dropHandlers = { onDragOver, onDragLeave: takeDropTarget, onDrop };
