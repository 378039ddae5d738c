import type { EdgeProps } from '@xyflow/react';
import clsx from 'clsx';
import type { ReactNode } from 'react';
import { Arrow } from '../canvas/index.ts';
import { useDesigner } from '../state/index.ts';
import styles from './control.module.css';
import type { ConstraintElement } from './elements.ts';
import { conditionOf } from './wording.ts';

const longestLabel = 36;

/** As in SSIS, it is green, red or grey by its outcome, and dashed where any one constraint is enough. */
export function ConstraintEdge({ id, data, selected }: EdgeProps<ConstraintElement>): ReactNode {
  const isFaulty = useDesigner(({ analysis }) => analysis.diagnostics.some(({ place }) => place.constraint === id));
  if (!data) return null;
  const { constraint, ends, isAlternative } = data;
  const [from, to] = ends;
  const condition = conditionOf(constraint);
  const hasRoom = !from.isCrowded || condition !== 'Success';
  const text = condition.length > longestLabel ? `${condition.slice(0, longestLabel - 1)}…` : condition;
  const colour = constraint.evaluation === 'expression' ? 'expression' : constraint.outcome;
  return (
    <g className={clsx(styles.constraint, styles[colour], isAlternative && styles.alternative)}>
      <Arrow
        from={from}
        to={to}
        selected={selected}
        label={
          <tspan dx={from.face === 'top' ? 9 : 0}>
            {text !== condition && <title>{condition}</title>}
            {isFaulty && <tspan className={styles.fault}>⚠ </tspan>}
            {hasRoom && text}
          </tspan>
        }
      />
    </g>
  );
}
