import { useState } from 'react';
import { useEditing } from '../context.ts';

/** A tab's filter text. It clears when the user asks to see a place, which it might otherwise hide. */
export function useFilter(): [string, (text: string) => void] {
  const { focus } = useEditing();
  const [filter, setFilter] = useState({ text: '', focus });
  return [filter.focus === focus ? filter.text : '', (text) => setFilter({ text, focus })];
}
