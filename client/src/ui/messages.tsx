import clsx from 'clsx';
import { CircleX, Info, type LucideIcon, TriangleAlert } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import styles from './messages.module.css';

interface EmptyStateProps {
  readonly icon?: LucideIcon;
  readonly title: string;
  /** What to do next. */
  readonly children?: ReactNode;
  readonly action?: ReactNode;
}

export const EmptyState = ({ icon: Icon, title, children, action }: EmptyStateProps): ReactElement => (
  <div className={styles.empty}>
    {Icon && <Icon size={22} strokeWidth={1.6} aria-hidden />}
    <p className={styles.title}>{title}</p>
    {children && <div className={styles.advice}>{children}</div>}
    {action && <div className={styles.actions}>{action}</div>}
  </div>
);

type Tone = 'error' | 'warning' | 'info';

const icons = { error: CircleX, warning: TriangleAlert, info: Info };
const toneNames = { error: 'Error', warning: 'Warning', info: 'Note' };

export function ToneIcon({ tone }: { readonly tone: Tone }): ReactElement {
  const Icon = icons[tone];
  return <Icon size={15} className={clsx(styles.icon, styles[tone])} role="img" aria-label={toneNames[tone]} />;
}

interface NoticeProps {
  readonly tone: Tone;
  readonly title?: string;
  readonly actions?: ReactNode;
  readonly className?: string;
  readonly children?: ReactNode;
}

export const Notice = ({ tone, title, actions, className, children }: NoticeProps): ReactElement => (
  <div className={clsx(styles.notice, styles[tone], className)} role={tone === 'error' ? 'alert' : 'status'}>
    <ToneIcon tone={tone} />
    <div className={styles.content}>
      <div>
        {title && <p className={styles.title}>{title}</p>}
        {children}
      </div>
      {actions && <div className={styles.actions}>{actions}</div>}
    </div>
  </div>
);
