import type { Diagnostic } from '@millrace/shared/analysis';
import { handlerAround } from '@millrace/shared/document';
import { CircleCheck } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { titleOfHandler } from '../control/wording.ts';
import { Fixes } from '../repair/index.ts';
import { type DesignerState, isBeingRead, reveal, useDesigner } from '../state/index.ts';
import { Button, EmptyState, formatCount, ToneIcon } from '../ui/index.ts';
import styles from './lists.module.css';

const pageSize = 100;

const problemsOf = (state: DesignerState): Diagnostic[] =>
  state.analysis.diagnostics.filter((diagnostic) => !isBeingRead(state, diagnostic));

export const useProblems = (): Diagnostic[] => useDesigner(useShallow(problemsOf));

function Problem({ diagnostic }: { readonly diagnostic: Diagnostic }): ReactElement {
  const { severity, message, place, status, code } = diagnostic;
  const name = useDesigner(
    ({ analysis, history }) =>
      (analysis.components.get(place.component ?? '')?.component ?? history.present.tasks[place.task ?? ''])?.name,
  );
  const handler = useDesigner(({ history: { present } }) => {
    const id = handlerAround(present, place.task);
    return id && titleOfHandler(present, id);
  });
  const isNamed = name !== undefined && message.startsWith(`${name} `);
  return (
    <li className={styles.row}>
      <button type="button" className={styles.main} title={`${code} · ${status}`} onClick={() => reveal(place)}>
        <ToneIcon tone={severity} />
        <span>
          {name && <strong className={isNamed ? undefined : styles.subject}>{name}</strong>}{' '}
          {isNamed ? message.slice(name.length) : message}
        </span>
      </button>
      {handler && <span className={styles.aside}>{handler}</span>}
      {status === 'VS_NEEDSNEWMETADATA' && <code className={styles.aside}>{status}</code>}
      <Fixes diagnostic={diagnostic} variant="link" className={styles.fix} />
    </li>
  );
}

export function ProblemsPanel(): ReactElement {
  const problems = useProblems();
  const isOffline = useDesigner((state) => state.isOffline);
  const isChecking = useDesigner((state) => state.asking.size > 0);
  const [shown, setShown] = useState(pageSize);
  if (problems.length === 0) {
    const connected = isChecking ? 'Checking tables and files…' : 'Every edit is checked as you make it.';
    return (
      <EmptyState icon={CircleCheck} title="No problems">
        {isOffline ? 'You are working offline, so only the stored metadata is checked.' : connected}
      </EmptyState>
    );
  }
  return (
    <>
      <ul aria-label="Problems">
        {problems.slice(0, shown).map((diagnostic, index) => (
          <Problem key={index} diagnostic={diagnostic} />
        ))}
      </ul>
      {problems.length > shown && (
        <Button variant="ghost" onClick={() => setShown(shown + pageSize)}>
          Show more of the {formatCount(problems.length)}
        </Button>
      )}
    </>
  );
}
