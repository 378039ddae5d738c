import { GitCompareArrows } from 'lucide-react';
import type { ReactNode } from 'react';
import { useDesigner } from '../state/index.ts';
import { Button } from '../ui/index.ts';
import { showRepair } from './dialogs.tsx';
import styles from './repair.module.css';

/** Shown for as long as anything in the package differs from its snapshot. */
export function DriftChip(): ReactNode {
  const hasDrift = useDesigner(({ analysis }) => analysis.diagnostics.some(({ code }) => code === 'metadata-stale'));
  return (
    hasDrift && (
      <Button icon={GitCompareArrows} className={styles.chip} onClick={() => showRepair({ dialog: 'drift' })}>
        Columns have changed: review
      </Button>
    )
  );
}
