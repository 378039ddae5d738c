import clsx from 'clsx';
import { ChevronDown } from 'lucide-react';
import { Popover } from 'radix-ui';
import type { ReactElement, ReactNode } from 'react';
import styles from './controls.module.css';

interface Props {
  readonly id?: string;
  readonly label: string;
  /** What its settings come to, shown on a button that looks like a select. */
  readonly summary?: string;
  readonly className?: string;
  /** A button to use in place of that one. */
  readonly trigger?: ReactElement;
  readonly children: ReactNode;
}

/** A few settings that open under their button. */
export function Flyout({ id, label, summary, className, trigger, children }: Props): ReactElement {
  return (
    <Popover.Root>
      {trigger ? (
        <Popover.Trigger asChild>{trigger}</Popover.Trigger>
      ) : (
        <Popover.Trigger
          id={id}
          className={clsx(styles.summary, className)}
          aria-label={`${label}: ${summary}`}
          title={summary}
        >
          <span>{summary}</span>
          <ChevronDown size={14} aria-hidden />
        </Popover.Trigger>
      )}
      <Popover.Portal>
        <Popover.Content className={styles.flyout} aria-label={label} align="start" sideOffset={4} collisionPadding={8}>
          {children}
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
