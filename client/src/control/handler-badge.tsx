import { handlersOf, type Id } from '@millrace/shared/document';
import clsx from 'clsx';
import { Zap, ZapOff } from 'lucide-react';
import type { ReactNode } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { useDesigner } from '../state/index.ts';
import { counted } from '../ui/index.ts';
import { goToTasks, listHandlers } from './actions.ts';
import styles from './control.module.css';

/** Says that a task or the package has event handlers. It leads to the only one, or to the list. */
export function HandlerBadge({ owner }: { readonly owner: Id | undefined }): ReactNode {
  const ids = useDesigner(useShallow(({ history }) => handlersOf(history.present, owner)));
  const events = useDesigner(({ history }) => ids.map((id) => history.present.tasks[id]?.name).join(', '));
  const isOff = useDesigner(({ analysis }) => ids.every((id) => analysis.tasks.get(id)?.isDisabled));
  if (ids.length === 0) return null;
  const Icon = isOff ? ZapOff : Zap;
  return (
    <button
      type="button"
      className={clsx(styles.handlers, isOff && styles.unheard, 'nodrag')}
      title={`${owner === undefined ? 'The package handles' : 'It handles'} ${events}${isOff ? ', but is switched off' : ''}`}
      onClick={(event) => {
        event.stopPropagation();
        if (ids.length === 1) goToTasks(ids[0]);
        else listHandlers(owner);
      }}
      onDoubleClick={(event) => event.stopPropagation()}
    >
      <Icon size={10} strokeWidth={2.5} aria-hidden />
      <span>{ids.length === 1 ? events : counted(ids.length, 'handler')}</span>
    </button>
  );
}
