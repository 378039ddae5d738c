import { Tooltip as Radix } from 'radix-ui';
import type { ReactElement, ReactNode } from 'react';
import styles from './overlays.module.css';

interface TooltipProps {
  readonly content: ReactNode;
  readonly side?: 'top' | 'right' | 'bottom' | 'left';
  /** One element that takes a ref. */
  readonly children: ReactElement;
}

export const TooltipProvider = ({ children }: { readonly children: ReactNode }): ReactElement => (
  <Radix.Provider delayDuration={450} disableHoverableContent>
    {children}
  </Radix.Provider>
);

export const Tooltip = ({ content, side = 'bottom', children }: TooltipProps): ReactElement => (
  <Radix.Root>
    {/* Focus that returns from a menu or a dialog is no request for help. */}
    <Radix.Trigger asChild onFocus={(event) => event.target.matches(':focus-visible') || event.preventDefault()}>
      {children}
    </Radix.Trigger>
    {content && (
      <Radix.Portal>
        <Radix.Content className={styles.tooltip} side={side} sideOffset={6} collisionPadding={8}>
          {content}
        </Radix.Content>
      </Radix.Portal>
    )}
  </Radix.Root>
);
