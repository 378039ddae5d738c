import type { Diagnostic, Place } from '@millrace/shared/analysis';
import { ChevronLeft, ChevronRight } from 'lucide-react';
import type { ReactElement } from 'react';
import { Fixes } from '../repair/index.ts';
import { IconButton, ToneIcon } from '../ui/index.ts';
import styles from './advanced-editor.module.css';

interface Props {
  readonly diagnostics: readonly Diagnostic[];
  /** The place of the problem that the user last turned to. */
  readonly attended: Place | undefined;
  onGoTo(place: Place): void;
}

/** One of the component's problems at a time, with its fixes. */
export function ProblemCard({ diagnostics, attended, onGoTo }: Props): ReactElement | null {
  const problems = diagnostics.toSorted((a, b) => a.severity.localeCompare(b.severity));
  // Several problems can share a place, and an edit renews them all: so by identity first, and then by value.
  const attendedText = JSON.stringify(attended);
  const problem =
    problems.find(({ place }) => place === attended) ??
    problems.find(({ place }) => JSON.stringify(place) === attendedText) ??
    problems[0];
  if (!problem) return null;
  const index = problems.indexOf(problem);
  const turn = (by: number): void => onGoTo((problems.at((index + by) % problems.length) ?? problem).place);
  const [headline, ...advice] = problem.message.split(/(?<=\.) (?=\p{Lu})/u);
  return (
    <section className={styles.problem} data-severity={problem.severity} aria-label="Problem" aria-live="polite">
      <ToneIcon tone={problem.severity} />
      <div>
        <button type="button" className={styles.message} title="Show where" onClick={() => onGoTo(problem.place)}>
          <strong>{headline}</strong> {advice.join(' ')}
        </button>
        <div className={styles.fixes}>
          <Fixes diagnostic={problem} size="small" />
        </div>
      </div>
      {problems.length > 1 && (
        <div className={styles.pager}>
          <IconButton size="small" icon={ChevronLeft} label="Previous problem" onClick={() => turn(-1)} />
          {index + 1} of {problems.length}
          <IconButton size="small" icon={ChevronRight} label="Next problem" onClick={() => turn(1)} />
        </div>
      )}
    </section>
  );
}
