import type { Place } from '@millrace/shared/analysis';
import type { ReactElement } from 'react';
import { reveal, useComponentAnalysis } from '../state/index.ts';
import { ComponentIcon } from '../ui/index.ts';
import styles from './lineage.module.css';

interface Props {
  readonly place: Place;
  readonly children: string;
  onLeave?(): void;
}

/** A line about a place in a component, which leads there. */
export function PlaceLink({ place, children, onLeave }: Props): ReactElement | null {
  const analysis = useComponentAnalysis(place.component ?? '');
  if (!analysis) return null;
  function go(): void {
    onLeave?.();
    reveal(place);
  }
  return (
    <button type="button" className={styles.link} onClick={go}>
      <ComponentIcon definition={analysis.definition} size={14} />
      <span>
        <strong>{analysis.component.name}</strong> {children}
      </span>
    </button>
  );
}
