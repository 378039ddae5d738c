import { Search } from 'lucide-react';
import type { ComponentProps, ReactElement } from 'react';
import { TextInput } from './inputs.tsx';

interface SearchInputProps extends Omit<ComponentProps<'input'>, 'onChange'> {
  /** Its accessible name and its placeholder. */
  readonly label: string;
  onChange(text: string): void;
}

export const SearchInput = ({ label, onChange, ...rest }: SearchInputProps): ReactElement => (
  <TextInput
    icon={Search}
    aria-label={label}
    placeholder={label}
    onChange={(event) => onChange(event.target.value)}
    {...rest}
  />
);

export const passesFilter = (text: string, filter: string): boolean =>
  text.toLowerCase().includes(filter.trim().toLowerCase());

/** In any order. */
export const hasEveryWord = (text: string, query: string): boolean =>
  query.split(/\s+/).every((word) => passesFilter(text, word));
