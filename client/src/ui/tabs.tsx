import clsx from 'clsx';
import { Tabs as Radix } from 'radix-ui';
import type { ReactElement, ReactNode } from 'react';
import styles from './tabs.module.css';

interface TabsProps<Value extends string> {
  /** The accessible name of the tab list. */
  readonly label: string;
  readonly value: Value;
  readonly tabs: readonly { readonly value: Value; readonly label: ReactNode }[];
  /** Shown at the far end of the tab list. */
  readonly actions?: ReactNode;
  readonly className?: string;
  /** The active tab's panel, laid out as a flex column that fills the remaining height. */
  readonly children: ReactNode;
  onChange(value: Value): void;
}

export function Tabs<Value extends string>(props: TabsProps<Value>): ReactElement {
  const { label, value, tabs, actions, className, children, onChange } = props;
  return (
    <Radix.Root className={clsx(styles.tabs, className)} value={value} onValueChange={(to) => onChange(to as Value)}>
      <div className={styles.bar}>
        <Radix.List className={styles.list} aria-label={label}>
          {tabs.map((tab) => (
            <Radix.Trigger key={tab.value} className={styles.tab} value={tab.value}>
              {tab.label}
            </Radix.Trigger>
          ))}
        </Radix.List>
        {actions}
      </div>
      <Radix.Content key={value} className={styles.panel} value={value}>
        {children}
      </Radix.Content>
    </Radix.Root>
  );
}
