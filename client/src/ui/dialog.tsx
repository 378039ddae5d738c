import { X } from 'lucide-react';
import { Dialog as Radix } from 'radix-ui';
import { type ComponentProps, type ReactElement, type ReactNode, useState } from 'react';
import { Button } from './button.tsx';
import styles from './overlays.module.css';

interface DialogProps {
  readonly title: string;
  readonly description?: ReactNode;
  readonly footer?: ReactNode;
  /** Ends the footer with Cancel and with this button. */
  readonly submit?: { readonly label: string } & Pick<ComponentProps<typeof Button>, 'variant' | 'disabled' | 'busy'>;
  readonly width?: number;
  readonly children?: ReactNode;
  onClose(): void;
  /** For Enter in a field, and for the submit button. */
  onSubmit?(): void;
}

/** Modal, and open for as long as it is rendered. */
export function Dialog(props: DialogProps): ReactElement {
  const { title, description, footer, submit, width = 460, children, onClose, onSubmit } = props;
  const [opener] = useState(document.activeElement);
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className={styles.overlay} />
        <Radix.Content
          className={styles.dialog}
          style={{ width }}
          {...(description ? {} : { 'aria-describedby': undefined })}
          onInteractOutside={(event) => event.preventDefault()}
          // While a code editor offers completions, Escape is for them.
          onEscapeKeyDown={(event) => document.querySelector('.cm-tooltip-autocomplete') && event.preventDefault()}
          onCloseAutoFocus={() => opener instanceof HTMLElement && opener.focus()}
        >
          <form
            className={styles.form}
            onSubmit={(event) => {
              event.preventDefault();
              event.stopPropagation();
              onSubmit?.();
            }}
          >
            <div className={styles.heading}>
              <Radix.Title className={styles.title}>{title}</Radix.Title>
              {description && <Radix.Description className={styles.description}>{description}</Radix.Description>}
            </div>
            {children && <div className={styles.body}>{children}</div>}
            {(footer || submit) && (
              <div className={styles.footer}>
                {footer}
                {submit && (
                  <>
                    <Button onClick={onClose}>Cancel</Button>
                    <Button
                      type="submit"
                      variant={submit.variant ?? 'primary'}
                      disabled={submit.disabled}
                      busy={submit.busy}
                    >
                      {submit.label}
                    </Button>
                  </>
                )}
              </div>
            )}
          </form>
          <Button variant="ghost" icon={X} aria-label="Close" className={styles.close} onClick={onClose} />
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}
