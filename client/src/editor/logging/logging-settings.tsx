import { type Executable, type Id, type Logging, loggedEvents } from '@millrace/shared/document';
import type { Transaction } from '@millrace/shared/editing';
import type { ReactElement } from 'react';
import { edit, useDocument } from '../../state/index.ts';
import { Checkbox, Select } from '../../ui/index.ts';
import { Labelled } from '../controls/labelled.tsx';
import { Section } from '../controls/pane.tsx';
import { LogProviders } from './log-providers.tsx';
import styles from './logging.module.css';

const usual: Logging = {
  providers: [],
  events: ['OnError', 'OnWarning', 'OnTaskFailed', 'OnPreExecute', 'OnPostExecute'],
};

const ticked = (list: readonly string[], member: string, isIn: boolean): string[] => [
  ...list.filter((each) => each !== member),
  ...(isIn ? [member] : []),
];

function Events({ logging, onChange }: { logging: Logging; onChange(logging: Logging): void }): ReactElement {
  const { events, excludesEvents = false, omittedColumns = {} } = logging;
  const known: readonly string[] = loggedEvents;
  function labelOf(event: string): string {
    if (!known.includes(event)) return `${event} (only in SSIS)`;
    return omittedColumns[event] ? `${event} (without ${omittedColumns[event].join(', ')})` : event;
  }
  function choose(event: string, isLogged: boolean): void {
    const { [event]: _, ...others } = omittedColumns;
    const omitted = Object.keys(others).length > 0 ? others : undefined;
    onChange({ ...logging, events: ticked(events, event, isLogged !== excludesEvents), omittedColumns: omitted });
  }
  return (
    <Section title="Events" help="Every log also gets PackageStart and PackageEnd.">
      <div className={styles.ticks}>
        {[...new Set([...known, ...events])].map((event) => (
          <Checkbox
            key={event}
            label={labelOf(event)}
            checked={events.includes(event) !== excludesEvents}
            onChange={(isLogged) => choose(event, isLogged)}
          />
        ))}
      </div>
    </Section>
  );
}

/** What a task logs, or the package if there is no `owner`, and the package's logs that it can write to. */
export function LoggingSettings({ owner }: { readonly owner: Id | undefined }): ReactElement {
  const document = useDocument();
  const { loggingMode, logging = usual } = (owner === undefined ? document : document.tasks[owner]) ?? {};
  const providers = Object.entries(document.logProviders ?? {}).sort(([, a], [, b]) => a.name.localeCompare(b.name));
  const existing = logging.providers.filter((id) => document.logProviders?.[id]);
  const apply = (transaction: Transaction, settings: Executable): void =>
    owner === undefined ? transaction.updatePackage(settings) : transaction.updateTask(owner, settings);
  const change = (settings: Executable): void => void edit((transaction) => apply(transaction, settings));
  const writingTo = (id: Id, isChosen: boolean): Executable => ({
    loggingMode: 'enabled',
    logging: { ...logging, providers: ticked(existing, id, isChosen) },
  });
  const modes = [
    { value: 'parent', label: owner === undefined ? 'Only as a calling package does' : 'As its container does' },
    { value: 'enabled', label: 'As set here' },
    { value: 'disabled', label: 'Nothing' },
  ] as const;

  return (
    <div className={styles.settings}>
      <LogProviders providers={providers} onAdded={(transaction, id) => apply(transaction, writingTo(id, true))} />
      <Labelled label="It logs">
        {(id) => (
          <Select
            id={id}
            value={loggingMode ?? 'parent'}
            options={modes}
            onChange={(mode) =>
              change({
                loggingMode: mode === 'parent' ? undefined : mode,
                ...(mode === 'enabled' && { logging: { ...logging, providers: existing } }),
              })
            }
          />
        )}
      </Labelled>
      {loggingMode === 'enabled' && (
        <>
          <Section title="Writes to" help={existing.length === 0 ? 'Nothing is logged until it has a log.' : undefined}>
            <div className={styles.ticks}>
              {providers.map(([id, { name }]) => (
                <Checkbox
                  key={id}
                  label={name}
                  checked={existing.includes(id)}
                  onChange={(isChosen) => change(writingTo(id, isChosen))}
                />
              ))}
            </div>
          </Section>
          <Events logging={logging} onChange={(changed) => change({ logging: changed })} />
        </>
      )}
    </div>
  );
}
