import clsx from 'clsx';
import { LoaderCircle, type LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactElement } from 'react';
import styles from './button.module.css';
import { Tooltip } from './tooltip.tsx';

interface ButtonProps extends ComponentProps<'button'> {
  readonly variant?: 'primary' | 'secondary' | 'ghost' | 'danger' | 'link';
  readonly size?: 'small';
  readonly icon?: LucideIcon;
  /** Shows a spinner, and takes no clicks. */
  readonly busy?: boolean;
}

export const Spinner = ({ size = 14 }: { readonly size?: number }): ReactElement => (
  <LoaderCircle size={size} className={styles.spinner} aria-hidden />
);

export function Button(props: ButtonProps): ReactElement {
  const { variant = 'secondary', size, icon: Icon, busy, disabled, className, children, ...rest } = props;
  return (
    <button
      type="button"
      className={clsx(styles.button, styles[variant], size && styles[size], className)}
      disabled={disabled || busy}
      aria-busy={busy}
      {...rest}
    >
      {busy ? <Spinner /> : Icon && <Icon size={14} aria-hidden />}
      {children}
    </button>
  );
}

interface IconButtonProps extends Omit<ButtonProps, 'children'> {
  readonly icon: LucideIcon;
  /** Its accessible name and its tooltip. */
  readonly label: string;
}

export const IconButton = ({ label, className, ...rest }: IconButtonProps): ReactElement => (
  <Tooltip content={label}>
    <Button variant="ghost" aria-label={label} className={clsx(styles.square, className)} {...rest} />
  </Tooltip>
);
