import { Bell } from 'lucide-react';
import type { ReactElement } from 'react';
import { reveal, useDesigner } from '../state/index.ts';
import { EmptyState } from '../ui/index.ts';
import styles from './lists.module.css';

export function NotificationsPanel(): ReactElement {
  const notifications = useDesigner((state) => state.notifications);
  const components = useDesigner((state) => state.analysis.components);
  if (notifications.length === 0) {
    return (
      <EmptyState icon={Bell} title="No notifications yet">
        Attach a path or change a property, and the hooks that it fires are listed here.
      </EmptyState>
    );
  }
  return (
    <ul aria-label="Notifications">
      {notifications.map(({ serial, time, hook, componentId, componentName, detail }) => (
        <li key={serial} className={styles.row}>
          <button
            type="button"
            className={styles.main}
            disabled={!components.has(componentId)}
            onClick={() => reveal({ component: componentId })}
          >
            <code className={styles.hook}>{hook}</code>
            <span>
              <strong className={styles.subject}>{componentName}</strong> {detail}
            </span>
          </button>
          <time className={styles.aside}>{time.toLocaleTimeString()}</time>
        </li>
      ))}
    </ul>
  );
}
