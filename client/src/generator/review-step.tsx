import type { GeneratedTable } from '@millrace/shared/api';
import clsx from 'clsx';
import { Check } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import { Field, Select, ToneIcon } from '../ui/index.ts';
import { type Choice, describeLoad } from './choices.ts';
import styles from './wizard.module.css';

const states = { new: 'New package', changed: 'Overwrites the package', current: 'Up to date' };

const weightOf = ({ faults, warnings }: GeneratedTable): number => (faults.length > 0 ? 2 : Math.sign(warnings.length));

interface ReviewedProps {
  readonly table: GeneratedTable;
  readonly choice: Choice;
  onChange(choice: Choice): void;
}

function Mappings({ table: { mappable, faults }, choice, onChange }: ReviewedProps): ReactElement {
  const [isOpen, setIsOpen] = useState(faults.length > 0);
  const options = ['', ...(mappable?.source ?? [])].map((name) => ({ value: name, label: name || 'Not filled' }));
  const mapped = new Map(Object.entries(choice.columns));
  function map(column: string, from: string): void {
    const pairs = [...new Map(mapped).set(column, from)].filter(([, name]) => name !== '');
    onChange({ ...choice, columns: Object.fromEntries(pairs) });
  }
  return (
    <details open={isOpen} onToggle={(event) => setIsOpen(event.currentTarget.open)}>
      <summary>Map the other columns</summary>
      <div className={styles.mappings}>
        {isOpen &&
          mappable?.destination.map((column) => (
            <Field key={column} label={column}>
              <Select value={mapped.get(column) ?? ''} options={options} onChange={(from) => map(column, from)} />
            </Field>
          ))}
      </div>
    </details>
  );
}

function Reviewed({ table, choice, onChange }: ReviewedProps): ReactElement {
  const { label, state, createSql, mappable, faults, warnings } = table;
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
        {mappable && <Mappings table={table} choice={choice} onChange={onChange} />}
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
  onChange(choice: Choice): void;
}

/** What needs attention comes first, and stays in its place while it is mended. */
export function ReviewStep({ tables, choices, onChange }: Props): ReactElement {
  const [order] = useState(() =>
    [...tables.entries()].sort(([, a], [, b]) => weightOf(b) - weightOf(a)).map(([index]) => index),
  );
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <ul className={clsx(styles.scroller, styles.review)} aria-label="Packages to generate" tabIndex={0}>
      {order.map((index) => (
        <Reviewed
          key={index}
          table={tables[index] as GeneratedTable}
          choice={choices[index] as Choice}
          onChange={onChange}
        />
      ))}
    </ul>
  );
}
