import { createContext, type ReactElement, type ReactNode, useState } from 'react';
import { SearchInput } from '../../ui/index.ts';
import styles from './controls.module.css';

/** The element that scrolls a tab, against which its tables are virtualised. */
export const ScrollerContext = createContext<HTMLElement | null>(null);

/** A tab's body, under a toolbar that stays put. */
export function Pane({ toolbar, children }: { toolbar?: ReactNode; children: ReactNode }): ReactElement {
  const [scroller, setScroller] = useState<HTMLElement | null>(null);
  return (
    <>
      {toolbar && <Toolbar>{toolbar}</Toolbar>}
      <div ref={setScroller} className={styles.scroller}>
        <div className={styles.pane}>
          <ScrollerContext value={scroller}>{children}</ScrollerContext>
        </div>
      </div>
    </>
  );
}

export function Toolbar({ children }: { children: ReactNode }): ReactElement {
  return <div className={styles.toolbar}>{children}</div>;
}

interface SectionProps {
  readonly title: string;
  readonly help?: string;
  readonly actions?: ReactNode;
  readonly children?: ReactNode;
}

export function Section({ title, help, actions, children }: SectionProps): ReactElement {
  return (
    <section className={styles.section} aria-label={title}>
      <div className={styles.sectionHead}>
        <div>
          <h3>{title}</h3>
          {help && <p className={styles.help}>{help}</p>}
        </div>
        {actions}
      </div>
      {children}
    </section>
  );
}

export const Filter = (props: { readonly value: string; onChange(text: string): void }): ReactElement => (
  <div className={styles.filter}>
    <SearchInput type="search" label="Filter columns" {...props} />
  </div>
);
