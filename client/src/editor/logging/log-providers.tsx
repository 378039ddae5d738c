import { logConnectionFault } from '@millrace/shared/analysis';
import {
  freeName,
  type Id,
  type LogProvider,
  type LogProviderKind,
  logProviderKinds,
  namesOf,
} from '@millrace/shared/document';
import { type Command, putLogProvider, removeLogProvider, type Transaction } from '@millrace/shared/editing';
import { Plus, Trash2 } from 'lucide-react';
import type { ReactElement } from 'react';
import { edit } from '../../state/index.ts';
import { Button, IconButton, Select, Switch } from '../../ui/index.ts';
import { ConnectionPicker } from '../connection/connection-picker.tsx';
import { useConnections } from '../connection/connections.ts';
import { DraftInput } from '../controls/draft-input.tsx';
import { Labelled, Remark } from '../controls/labelled.tsx';
import { Section } from '../controls/pane.tsx';
import styles from './logging.module.css';

const kinds = Object.entries(logProviderKinds).map(([value, { title }]) => ({
  value: value as LogProviderKind,
  label: title,
}));

function Provider({ id, provider }: { readonly id: Id; readonly provider: LogProvider }): ReactElement {
  const { name, kind, connection, connectionExpression, disabled } = provider;
  const family = logProviderKinds[kind].connection;
  const chosen = useConnections().find((entry) => entry.id === connection)?.connection;
  // A name that is still being typed is committed as its log is removed, and must not bring the log back.
  const changing =
    (changes: Partial<LogProvider>): Command =>
    (transaction) => {
      const present = transaction.document.logProviders?.[id];
      if (present) putLogProvider(transaction, { ...present, ...changes }, id);
    };
  function changeKind(next: LogProviderKind): void {
    const keepsConnection = logProviderKinds[next].connection === family;
    edit(changing({ kind: next, ...(!keepsConnection && { connection: undefined, connectionExpression: undefined }) }));
  }
  return (
    <fieldset className={styles.provider} aria-label={name}>
      <div className={styles.head}>
        <Labelled label="Name">
          {(input) => <DraftInput id={input} value={name} onCommit={(text) => edit(changing({ name: text.trim() }))} />}
        </Labelled>
        <Labelled label="Kind">
          {(input) => <Select id={input} value={kind} options={kinds} onChange={changeKind} />}
        </Labelled>
        <Switch label="On" checked={!disabled} onChange={(isOn) => edit(changing({ disabled: !isOn || undefined }))} />
        <IconButton
          icon={Trash2}
          label={`Remove ${name}`}
          onClick={() => edit((transaction) => removeLogProvider(transaction, id))}
        />
      </div>
      {family && (
        <ConnectionPicker value={connection} families={[family]} choose={(next) => changing({ connection: next })} />
      )}
      {connectionExpression === undefined ? (
        <Remark
          help={kind === 'database' ? 'The table sysssislog is created if it is missing.' : undefined}
          fault={disabled ? undefined : logConnectionFault(provider, chosen)}
        />
      ) : (
        <Labelled label="Expression for the connection's name" help="It takes the place of the choice above.">
          {(input) => (
            <DraftInput
              id={input}
              value={connectionExpression}
              onCommit={(text) => edit(changing({ connectionExpression: text.trim() || undefined }))}
            />
          )}
        </Labelled>
      )}
    </fieldset>
  );
}

interface Props {
  readonly providers: readonly (readonly [Id, LogProvider])[];
  /** Within the edit that adds one. */
  onAdded(transaction: Transaction, id: Id): void;
}

export function LogProviders({ providers, onAdded }: Props): ReactElement {
  const name = freeName('Audit', namesOf(providers.map(([, provider]) => provider)));
  const add: Command = (transaction) => onAdded(transaction, putLogProvider(transaction, { name, kind: 'textFile' }));
  return (
    <Section
      title="The package's logs"
      help="Files and tables that runs add to, beside their own history."
      actions={
        <Button size="small" icon={Plus} onClick={() => edit(add)}>
          Add a log
        </Button>
      }
    >
      {providers.map(([id, provider]) => (
        <Provider key={id} id={id} provider={provider} />
      ))}
    </Section>
  );
}
