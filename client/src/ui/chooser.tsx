import { Command } from 'cmdk';
import { Search } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import styles from './chooser.module.css';

export interface Choice {
  readonly label: string;
  readonly icon: ReactNode;
  /** At the end of its line. */
  readonly hint?: string;
  /** On a second line. */
  readonly detail?: string;
  run(): void;
}

interface ChooserProps {
  readonly label: string;
  /** What to say when nothing matches. */
  readonly nothing: string;
  readonly query: string;
  /** Those that match the query, by heading. */
  readonly groups: Readonly<Record<string, readonly Choice[]>>;
  onQuery(query: string): void;
  onChoose(choice: Choice): void;
}

/** A search box over a list that is worked with the arrow keys. */
export function Chooser({ label, nothing, query, groups, onQuery, onChoose }: ChooserProps): ReactElement {
  const filled = Object.entries(groups).filter(([, choices]) => choices.length > 0);
  return (
    <Command className={styles.chooser} label={label} shouldFilter={false} vimBindings={false} loop>
      <div className={styles.search}>
        <Search size={16} aria-hidden />
        <Command.Input placeholder={label} value={query} onValueChange={onQuery} />
      </div>
      <Command.List className={styles.list}>
        <Command.Empty className={styles.empty}>{nothing}</Command.Empty>
        {filled.map(([heading, choices]) => (
          <Command.Group key={heading} heading={heading}>
            {choices.map((choice, index) => {
              const id = `${heading} ${index} ${choice.label}`;
              return (
                <Command.Item key={id} value={id} className={styles.entry} onSelect={() => onChoose(choice)}>
                  {choice.icon}
                  <span className={styles.label}>
                    {choice.label}
                    {choice.detail && <small>{choice.detail}</small>}
                  </span>
                  <span className={styles.hint}>{choice.hint}</span>
                </Command.Item>
              );
            })}
          </Command.Group>
        ))}
      </Command.List>
    </Command>
  );
}
