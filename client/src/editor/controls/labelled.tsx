import { type ComponentProps, type ReactElement, type ReactNode, useId } from 'react';
import { TextInput } from '../../ui/index.ts';
import styles from './controls.module.css';

interface Props {
  readonly label: string;
  readonly help?: string;
  readonly fault?: string;
  /** Is given the id that ties the control to its label. */
  children(id: string): ReactNode;
}

export function Labelled({ label, help, fault, children }: Props): ReactElement {
  const id = useId();
  return (
    <div className={styles.labelled}>
      <label htmlFor={id}>{label}</label>
      {children(id)}
      <Remark help={help} fault={fault} />
    </div>
  );
}

interface TextFieldProps extends Pick<Props, 'label' | 'help'>, Omit<ComponentProps<'input'>, 'onChange'> {
  onChange(text: string): void;
}

/** For a form that keeps a draft of its own, and so takes every keystroke. */
export const TextField = ({ label, help, onChange, ...input }: TextFieldProps): ReactElement => (
  <Labelled label={label} help={help}>
    {(id) => <TextInput id={id} onChange={({ target }) => onChange(target.value)} {...input} />}
  </Labelled>
);

/** The line under a control: what is wrong with it, or else what it is for. */
export function Remark({ help, fault }: Pick<Props, 'help' | 'fault'>): ReactNode {
  if (!fault) return help && <p className={styles.help}>{help}</p>;
  return (
    <p className={styles.fault} role="alert">
      {fault}
    </p>
  );
}
