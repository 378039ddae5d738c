import clsx from 'clsx';
import { ChevronDown, type LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactElement } from 'react';
import styles from './inputs.module.css';

interface TextInputProps extends ComponentProps<'input'> {
  readonly icon?: LucideIcon;
}

/** It fills its container's width. `className` goes on the box around the input. */
export const TextInput = ({ icon: Icon, className, ...rest }: TextInputProps): ReactElement => (
  <span className={clsx(styles.box, className)}>
    {Icon && <Icon size={14} className={styles.leadingIcon} aria-hidden />}
    <input type="text" autoComplete="off" spellCheck={false} className={styles.control} {...rest} />
  </span>
);

interface SelectProps<Value extends string> extends Omit<ComponentProps<'select'>, 'value' | 'onChange'> {
  readonly value: Value | undefined;
  readonly options: readonly { readonly value: Value; readonly label: string }[];
  /** Shown while `value` is none of the options. */
  readonly placeholder?: string;
  onChange(value: Value): void;
}

/** Options that are labelled with their own values. */
export const optionsOf = (names: readonly string[]): { value: string; label: string }[] =>
  names.map((name) => ({ value: name, label: name }));

export function Select<Value extends string>(props: SelectProps<Value>): ReactElement {
  const { value, options, placeholder, onChange, className, ...rest } = props;
  const isChosen = options.some((option) => option.value === value);
  return (
    <span className={clsx(styles.box, className)}>
      <select
        className={clsx(styles.control, styles.select, !isChosen && styles.unchosen)}
        value={value ?? ''}
        onChange={(event) => onChange(event.target.value as Value)}
        {...rest}
      >
        {!isChosen && (
          <option value={value ?? ''} disabled hidden>
            {placeholder}
          </option>
        )}
        {options.map((option) => (
          <option key={option.value} value={option.value}>
            {option.label}
          </option>
        ))}
      </select>
      <ChevronDown size={14} className={styles.trailingIcon} aria-hidden />
    </span>
  );
}

interface ToggleProps extends Omit<ComponentProps<'input'>, 'onChange'> {
  readonly checked: boolean;
  readonly label: string;
  /** The label is then only the accessible name. */
  readonly hideLabel?: boolean;
  onChange(checked: boolean): void;
}

export const Checkbox = ({ label, hideLabel, onChange, className, ...rest }: ToggleProps): ReactElement => (
  <label className={clsx(styles.toggle, className)}>
    <input
      type="checkbox"
      aria-label={hideLabel ? label : undefined}
      onChange={(event) => onChange(event.target.checked)}
      {...rest}
    />
    {!hideLabel && label}
  </label>
);

export const Switch = (props: ToggleProps): ReactElement => <Checkbox role="switch" {...props} />;

/** A label above the one control that it names. */
export const Field = ({ label, children }: { label: string; children: ReactElement }): ReactElement => (
  // biome-ignore lint/a11y/noLabelWithoutControl: the child is the control
  <label className={styles.field}>
    <span>{label}</span>
    {children}
  </label>
);
