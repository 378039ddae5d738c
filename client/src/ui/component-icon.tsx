import icons from 'virtual:component-icons';
import clsx from 'clsx';
import { Box } from 'lucide-react';
import type { ReactElement } from 'react';
import styles from './component-icon.module.css';

/** All that is drawn of a component's or a task's definition. */
export interface Look {
  readonly icon: string;
  /** The name of a colour token. */
  readonly role: string;
}

interface ComponentIconProps {
  readonly definition: Look;
  /** Sets it on a tinted square. */
  readonly tile?: boolean;
  readonly size?: number;
}

/** In the colour of the component's role. */
export function ComponentIcon({ definition, tile, size = 16 }: ComponentIconProps): ReactElement {
  const Icon = icons[definition.icon] ?? Box;
  return (
    <span className={clsx(styles.icon, tile && styles.tile)} style={{ color: `var(--${definition.role})` }}>
      <Icon size={size} aria-hidden />
    </span>
  );
}
