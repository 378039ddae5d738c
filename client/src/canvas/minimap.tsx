import { MiniMap, type Node, useReactFlow, useViewportStore } from '@xyflow/react';
import { memo, type ReactNode } from 'react';
import { useDesigner, useView } from '../state/index.ts';
import styles from './canvas.module.css';

function colourOf({ id, type }: Node): string {
  const analysis = useDesigner.getState().analysis.components.get(id);
  if (analysis) return `var(--${analysis.definition.role})`;
  return type === 'note' ? 'var(--note-border)' : 'color-mix(in srgb, var(--accent) 55%, transparent)';
}

/** It appears while a part of the flow is out of sight. */
export const Minimap = memo(function Minimap(): ReactNode {
  const { getNodes, getNodesBounds, setCenter, getZoom } = useReactFlow();
  const isWanted = useView((view) => view.hasMinimap);
  const isCutOff = useViewportStore(({ transform: [left, top, zoom], width, height }) => {
    const nodes = getNodes();
    const bounds = getNodesBounds(nodes);
    const [x, y] = [left + bounds.x * zoom, top + bounds.y * zoom];
    return nodes.length > 0 && (x < 0 || y < 0 || x + bounds.width * zoom > width || y + bounds.height * zoom > height);
  });
  if (!isWanted || !isCutOff) return null;
  return (
    <MiniMap
      className={styles.minimap}
      ariaLabel="Minimap"
      width={152}
      height={104}
      nodeColor={colourOf}
      nodeBorderRadius={12}
      pannable
      zoomable
      onClick={(_, { x, y }) => setCenter(x, y, { zoom: getZoom() })}
    />
  );
});
