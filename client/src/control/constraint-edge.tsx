import type { Position } from '@millrace/shared/document';
import { portSize } from '@millrace/shared/layout';
import type { EdgeProps, Position as Side } from '@xyflow/react';
import clsx from 'clsx';
import type { ReactNode } from 'react';
import { Arrow } from '../canvas/index.ts';
import { useDesigner } from '../state/index.ts';
import styles from './control.module.css';
import type { ConstraintElement } from './elements.ts';
import type { End } from './routes.ts';
import { conditionOf } from './wording.ts';

const longestLabel = 36;

/** An arrow expects the outer edge of a port. */
const outside = ({ x, y, face }: End): Position => ({
  x: x + ({ left: -1, right: 1, top: 0, bottom: 0 }[face] * portSize) / 2,
  y: y + ({ left: 0, right: 0, top: -1, bottom: 1 }[face] * portSize) / 2,
});

/** As in SSIS, it is green, red or grey by its outcome, and dashed where any one constraint is enough. */
export function ConstraintEdge({ id, data, selected }: EdgeProps<ConstraintElement>): ReactNode {
  const isFaulty = useDesigner(({ analysis }) => analysis.diagnostics.some(({ place }) => place.constraint === id));
  if (!data) return null;
  const { constraint, ends, isAlternative } = data;
  const [from, to] = [outside(ends[0]), outside(ends[1])];
  const condition = conditionOf(constraint);
  const hasRoom = !ends[0].isCrowded || condition !== 'Success';
  const text = condition.length > longestLabel ? `${condition.slice(0, longestLabel - 1)}…` : condition;
  const colour = constraint.evaluation === 'expression' ? 'expression' : constraint.outcome;
  return (
    <g className={clsx(styles.constraint, styles[colour], isAlternative && styles.alternative)}>
      <Arrow
        sourceX={from.x}
        sourceY={from.y}
        sourcePosition={ends[0].face as Side}
        targetX={to.x}
        targetY={to.y}
        targetPosition={ends[1].face as Side}
        selected={selected}
        label={
          <tspan dx={ends[0].face === 'top' ? 9 : 0}>
            {text !== condition && <title>{condition}</title>}
            {isFaulty && <tspan className={styles.fault}>⚠ </tspan>}
            {hasRoom && text}
          </tspan>
        }
      />
    </g>
  );
}
