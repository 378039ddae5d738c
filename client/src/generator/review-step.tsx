import type { GeneratedTable } from '@millrace/shared/api';
import { Check } from 'lucide-react';
import type { ReactElement } from 'react';
import { ToneIcon } from '../ui/index.ts';
import { type Choice, describeLoad } from './choices.ts';
import styles from './wizard.module.css';

const states = { new: 'New package', changed: 'Overwrites the package', current: 'Up to date' };

const weightOf = ({ faults, warnings }: GeneratedTable): number => (faults.length > 0 ? 2 : Math.sign(warnings.length));

function Reviewed({ table, choice }: { readonly table: GeneratedTable; readonly choice: Choice }): ReactElement {
  const { label, state, createSql, faults, warnings } = table;
  return (
    <li aria-label={label}>
      {weightOf(table) === 0 ? (
        <Check size={15} className={styles.sound} aria-hidden />
      ) : (
        <ToneIcon tone={faults.length > 0 ? 'error' : 'warning'} />
      )}
      <div>
        <p>
          <strong>{label}</strong> <span className={styles.muted}>{describeLoad(choice)}</span>
        </p>
        {[...new Set([...faults, ...warnings])].map((message) => (
          <p key={message} className={faults.includes(message) ? styles.fault : undefined}>
            {message}
          </p>
        ))}
        {createSql && (
          <details>
            <summary>Creates the table</summary>
            <pre>
              <code>{createSql}</code>
            </pre>
          </details>
        )}
      </div>
      <span className={state === 'changed' ? styles.caution : styles.muted}>{state && states[state]}</span>
    </li>
  );
}

interface Props {
  /** One for each choice. */
  readonly tables: readonly GeneratedTable[];
  readonly choices: readonly Choice[];
}

/** What needs attention comes first. */
export function ReviewStep({ tables, choices }: Props): ReactElement {
  const ordered = [...tables.entries()].sort(([, a], [, b]) => weightOf(b) - weightOf(a));
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <ul className={`${styles.scroller} ${styles.review}`} aria-label="Packages to generate" tabIndex={0}>
      {ordered.map(([index, table]) => (
        <Reviewed key={index} table={table} choice={choices[index] as Choice} />
      ))}
    </ul>
  );
}
