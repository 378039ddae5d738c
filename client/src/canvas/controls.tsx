import { Panel, useReactFlow, useViewportStore } from '@xyflow/react';
import { Maximize, Minus, Plus, WandSparkles } from 'lucide-react';
import { memo, type ReactElement } from 'react';
import { fitCanvas } from '../state/index.ts';
import { Button, IconButton } from '../ui/index.ts';
import styles from './canvas.module.css';

export const CanvasControls = memo(function CanvasControls({ onTidy }: { onTidy(): void }): ReactElement {
  const { zoomIn, zoomOut, zoomTo } = useReactFlow();
  const percent = useViewportStore(({ transform }) => Math.round(transform[2] * 100));
  return (
    <Panel position="bottom-left" className={styles.controls}>
      <IconButton size="small" icon={Minus} label="Zoom out" onClick={() => zoomOut()} />
      <Button size="small" variant="ghost" className={styles.zoom} title="Zoom to 100%" onClick={() => zoomTo(1)}>
        {percent}%
      </Button>
      <IconButton size="small" icon={Plus} label="Zoom in" onClick={() => zoomIn()} />
      <IconButton size="small" icon={Maximize} label="Fit the flow" onClick={fitCanvas} />
      <IconButton size="small" icon={WandSparkles} label="Tidy the layout" onClick={onTidy} />
    </Panel>
  );
});
