import { Plus, Trash2 } from 'lucide-react';
import { type CSSProperties, type ReactElement, type ReactNode, useRef } from 'react';
import { flushSync } from 'react-dom';
import { Button, IconButton } from '../../ui/index.ts';
import form from '../form/form.module.css';
import table from './table.module.css';
import { iconTrack } from './table.tsx';

interface Column<Row> {
  readonly heading: string;
  /** A CSS grid track. */
  readonly width?: string;
  /** `label` names the control: "Variable of parameter 2". */
  cell(row: Row, change: (changes: Partial<Row>) => void, label: string, index: number): ReactNode;
}

interface Props<Row> {
  readonly label: string;
  /** What one row is. */
  readonly noun: string;
  readonly rows: readonly Row[];
  readonly columns: readonly Column<Row>[];
  /** The row that is added next. */
  readonly next: Row;
  /** Beside the button that adds a row. */
  readonly actions?: ReactNode;
  onChange(rows: Row[]): void;
}

/** A short list, edited in place. */
export function Rows<Row>({ label, noun, rows, columns, next, actions, onChange }: Props<Row>): ReactElement {
  const tracks = [...columns.map(({ width = 'minmax(80px, 1fr)' }) => width), iconTrack].join(' ');
  const body = useRef<HTMLTableSectionElement>(null);
  const adder = useRef<HTMLButtonElement>(null);

  function add(): void {
    flushSync(() => onChange([...rows, next]));
    body.current?.rows[rows.length]?.querySelector<HTMLElement>('input, select')?.focus();
  }

  function remove(index: number): void {
    // The buttons of the other rows stay, each for the row that moves up.
    if (index === rows.length - 1) adder.current?.focus();
    onChange(rows.toSpliced(index, 1));
  }

  return (
    <>
      {rows.length > 0 && (
        <div className={table.frame}>
          <table className={table.table} aria-label={label} style={{ '--tracks': tracks } as CSSProperties}>
            <thead>
              <tr>
                {columns.map(({ heading }) => (
                  <th key={heading}>{heading}</th>
                ))}
                <th>
                  <span className={table.unseen}>Remove</span>
                </th>
              </tr>
            </thead>
            <tbody ref={body}>
              {[...rows.entries()].map(([index, row]) => {
                const change = (changes: Partial<Row>): void => onChange(rows.with(index, { ...row, ...changes }));
                return (
                  <tr key={index}>
                    {columns.map(({ heading, cell }) => (
                      <td key={heading}>{cell(row, change, `${heading} of ${noun} ${index + 1}`, index)}</td>
                    ))}
                    <td>
                      <IconButton
                        icon={Trash2}
                        size="small"
                        label={`Remove ${noun} ${index + 1}`}
                        onClick={() => remove(index)}
                      />
                    </td>
                  </tr>
                );
              })}
            </tbody>
          </table>
        </div>
      )}
      <div className={form.row}>
        <Button ref={adder} size="small" icon={Plus} onClick={add}>
          Add {/^[aeiou]/.test(noun) ? 'an' : 'a'} {noun}
        </Button>
        {actions}
      </div>
    </>
  );
}
