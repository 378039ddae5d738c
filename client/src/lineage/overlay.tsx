import type { Path } from '@millrace/shared/document';
import { lazy, type ReactElement, type SyntheticEvent, useEffect } from 'react';
import { DriftChip } from '../repair/index.ts';
import { Boundary } from '../shell/boundary.tsx';
import { type DesignerState, shownFlow, useDesigner } from '../state/index.ts';
import styles from './lineage.module.css';
import { followTracing, useTraced } from './traced.ts';

const LineageChip = lazy(async () => ({ default: (await import('./lineage-chip.tsx')).LineageChip }));
const PathInspector = lazy(async () => ({ default: (await import('./path-inspector.tsx')).PathInspector }));

function solePath(state: DesignerState): Path | undefined {
  const [id, another] = state.selection;
  return id === undefined || another !== undefined ? undefined : shownFlow(state)?.paths[id];
}

const keepFromCanvas = (event: SyntheticEvent): void => event.stopPropagation();

/** What floats over the top right corner of the canvas. */
export function LineageOverlay(): ReactElement {
  const lineage = useTraced((state) => state.lineage);
  const path = useDesigner(solePath);
  const isFlowShown = useDesigner((state) => shownFlow(state) !== undefined);
  useEffect(followTracing, []);
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only keeps the canvas's menu from opening here
    <div className={styles.overlay} onContextMenu={keepFromCanvas}>
      <div className={styles.chips}>
        <DriftChip />
        <Boundary>{isFlowShown && lineage && <LineageChip lineage={lineage} />}</Boundary>
      </div>
      <Boundary>{path && <PathInspector key={`${path.from.component} ${path.from.port}`} path={path} />}</Boundary>
    </div>
  );
}
