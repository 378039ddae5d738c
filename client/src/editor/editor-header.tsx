import { X } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';
import { ComponentIcon, IconButton, type Look } from '../ui/index.ts';
import styles from './advanced-editor.module.css';

interface Props {
  readonly definition: Look;
  readonly name: string;
  readonly subtitle: string;
  readonly actions?: ReactNode;
  onClose(): void;
}

export const EditorHeader = ({ definition, name, subtitle, actions, onClose }: Props): ReactElement => (
  <div className={styles.header}>
    <ComponentIcon definition={definition} tile />
    <div className={styles.titles}>
      <h2 title={name}>{name}</h2>
      <p title={subtitle}>{subtitle}</p>
    </div>
    {actions}
    <IconButton icon={X} label="Close the editor" onClick={onClose} />
  </div>
);
