import { childrenOf, eventNames, eventOf, handlersOf, type Id, type Task } from '@millrace/shared/document';
import { eventMeanings } from '@millrace/shared/tasks';
import { Trash2, Zap, ZapOff } from 'lucide-react';
import type { ReactElement } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { ProblemCounts } from '../../canvas/index.ts';
import { Pane, Section } from '../../editor/controls/pane.tsx';
import { edit, focusPane, useDesigner, useDocument } from '../../state/index.ts';
import { Checkbox, counted, IconButton, Select, Switch } from '../../ui/index.ts';
import { addHandler, goToTasks } from '../actions.ts';
import { problemsOfTask } from '../problems.ts';
import { OwnSettings } from './general-settings.tsx';
import { disableEventHandlers } from './setting-groups.ts';
import styles from './task-editor.module.css';

function HandlerRow({ id }: { readonly id: Id }): ReactElement {
  const document = useDocument();
  const isOff = useDesigner(({ analysis }) => analysis.tasks.get(id)?.isDisabled);
  const diagnostics = useDesigner(useShallow((state) => problemsOfTask(state, id)));
  const handler = document.tasks[id] as Task;
  const event = eventOf(handler);
  const count = childrenOf(document, id).length;
  const Icon = isOff ? ZapOff : Zap;
  return (
    <li className={styles.handler} aria-label={event}>
      <button type="button" title="Open its canvas" onClick={() => goToTasks(id)}>
        <Icon size={15} aria-hidden />
        <strong>{event}</strong>
        <small>{count > 0 ? counted(count, 'task') : 'No tasks'}</small>
      </button>
      {diagnostics.length > 0 && <ProblemCounts diagnostics={diagnostics} />}
      <Checkbox
        label="Propagate"
        title="Pass the event on to the containers around"
        checked={handler.properties?.propagate !== false}
        onChange={(isOn) => edit((transaction) => transaction.setTaskProperty(id, 'propagate', isOn))}
      />
      <Switch
        label="On"
        checked={!handler.disabled}
        onChange={(isOn) => edit((transaction) => transaction.updateTask(id, { disabled: !isOn }))}
      />
      <IconButton
        icon={Trash2}
        size="small"
        label={`Delete ${event}`}
        onClick={() => {
          edit((transaction) => transaction.removeTask(id));
          focusPane('editor');
        }}
      />
    </li>
  );
}

/** The event handlers of a task, or else of the package. */
export function HandlersTab({ owner }: { readonly owner: Id | undefined }): ReactElement {
  const document = useDocument();
  const ids = handlersOf(document, owner);
  const handled = ids.map((id) => eventOf(document.tasks[id] as Task));
  const options = eventNames
    .filter((event) => !handled.includes(event))
    .map((value) => ({ value, label: `${value}: ${eventMeanings[value]}` }));
  const { disableEventHandlers: areOff } = document.tasks[owner ?? ''] ?? document;
  return (
    <Pane>
      <Section
        title="Event handlers"
        help="A handler runs its tasks whenever the event happens here, or anywhere within."
      >
        {ids.length > 0 && (
          <ul className={styles.handlers}>
            {ids.map((id) => (
              <HandlerRow key={id} id={id} />
            ))}
          </ul>
        )}
        {options.length > 0 && (
          <Select
            aria-label="Add a handler"
            value={undefined}
            placeholder="Add a handler for…"
            options={options}
            onChange={(event) => addHandler(owner, event)}
          />
        )}
      </Section>
      {(ids.length > 0 || areOff) && <OwnSettings owner={owner} shown={[disableEventHandlers]} />}
    </Pane>
  );
}
