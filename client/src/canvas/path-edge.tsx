import { portSize } from '@millrace/shared/layout';
import type { EdgeProps } from '@xyflow/react';
import clsx from 'clsx';
import { memo, type ReactElement } from 'react';
import { shownRun, useLighting, useRuns } from '../state/index.ts';
import { counted, formatCount } from '../ui/index.ts';
import { Arrow } from './arrow.tsx';
import { useDropTarget } from './drop-target.ts';
import type { PathElement } from './elements.ts';
import { type BorderPoint, movedOut } from './faces.ts';
import styles from './path-edge.module.css';

/** React Flow gives the outer edge of a port's square, and a path runs from card to card. */
const onCard = (end: BorderPoint): BorderPoint => movedOut(end, -portSize / 2);

export const PathEdge = memo(function PathEdge(props: EdgeProps<PathElement>): ReactElement {
  const { id, data, selected, sourceX, sourceY, sourcePosition, targetX, targetY, targetPosition } = props;
  const rows = useRuns((runs) => shownRun(runs)?.rowCounts[id]);
  const isFlowing = useRuns((runs) => shownRun(runs)?.status === 'running');
  const isLit = useLighting(({ lit }) => lit?.has(id));
  const caption = useLighting(({ lit }) => lit?.get(id));
  const isDropTarget = useDropTarget(({ path }) => path === id);
  const count = rows !== undefined && (data?.label ? formatCount(rows) : counted(rows, 'row'));
  const label = [data?.label, count].filter(Boolean).join(' · ');
  return (
    <Arrow
      from={onCard({ x: sourceX, y: sourceY, face: sourcePosition })}
      to={onCard({ x: targetX, y: targetY, face: targetPosition })}
      selected={selected}
      className={clsx(
        data?.isError && styles.error,
        isLit === false && styles.dimmed,
        isDropTarget && styles.dropTarget,
      )}
      isLit={isLit}
      caption={caption}
      label={label}
      isFlowing={isFlowing}
    />
  );
});
