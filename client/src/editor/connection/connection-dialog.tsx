import { type Contact, connectionRoutes, type GivenPassword } from '@millrace/shared/api';
import { type ConnectionFamily, connectionKindOf, connectionKinds } from '@millrace/shared/connections';
import { type Connection, freeName, type Id, randomIds } from '@millrace/shared/document';
import type { Command } from '@millrace/shared/editing';
import { ClipboardPaste, PlugZap } from 'lucide-react';
import { type ReactElement, useState } from 'react';
import {
  allowHosts,
  allowTypedHosts,
  call,
  revalidate,
  useAction,
  useDesigner,
  useDocument,
  useRequest,
} from '../../state/index.ts';
import { Button, Checkbox, Dialog, HostList, Notice, Select, TextInput } from '../../ui/index.ts';
import { useEditConflict } from '../controls/edit-conflict.tsx';
import { Labelled, TextField } from '../controls/labelled.tsx';
import form from '../form/form.module.css';
import { SettingsForm, valuesOf } from '../form/settings-form.tsx';
import styles from './connection.module.css';
import { type ConnectionEntry, noteConnectionChange, saveConnection, useConnections } from './connections.ts';
import { DraftExpressions } from './draft-expressions.tsx';

interface Props {
  /** Absent for a new one. */
  readonly existing?: ConnectionEntry;
  readonly families?: readonly ConnectionFamily[];
  /** A new one can only be the workspace's. */
  readonly isShared?: boolean;
  /** The edit that puts it to use. */
  choose?(id: Id): Command;
  onClose(): void;
}

const homes = [
  { value: 'package', label: 'This package' },
  { value: 'workspace', label: 'The workspace, shared' },
];

interface Login {
  readonly connection: Connection;
  /** One that has been typed or pasted. It is stored only when the connection is saved. */
  readonly password?: GivenPassword;
}

interface Verdict {
  readonly ok: boolean;
  readonly message: string;
  readonly unapproved?: readonly Contact[];
  /** By `loginKey`. */
  readonly about: string;
}

function settingsOf({ kind, settings }: Connection): Connection['settings'] {
  const schema = connectionKindOf(kind)?.settings;
  return schema ? valuesOf(schema, settings) : settings;
}

function suggestName({ kind, settings }: Connection, takenNames: readonly string[]): string {
  const stem = String(settings.database || settings.path || connectionKindOf(kind)?.title);
  return freeName(stem.replace(/^.*\/|\.\w+$/g, '') || 'Connection', takenNames);
}

/** A test's verdict stands while this is unchanged. */
const loginKey = (connection: Connection, password: GivenPassword = ''): string =>
  JSON.stringify([
    connection.kind,
    settingsOf(connection),
    connection.shared,
    connection.propertyExpressions,
    password,
  ]);

export function ConnectionDialog({ families, isShared, choose, onClose, ...props }: Props): ReactElement {
  // Another tab may change or delete it while this dialog is open.
  const [existing, setExisting] = useState(props.existing);
  const file = useDesigner((state) => state.file);
  const document = useDocument();
  const takenNames = useConnections().flatMap(({ id, connection }) => (id === existing?.id ? [] : [connection.name]));
  const kinds = connectionKinds.filter((each) =>
    'importedOnly' in each ? each.kind === existing?.connection.kind : (families?.includes(each.family) ?? true),
  );
  const [draft, setDraft] = useState<Connection>(
    existing?.connection ?? {
      name: '',
      kind: kinds[0]?.kind ?? '',
      settings: {},
      shared: file && !isShared ? undefined : true,
    },
  );
  const [password, setPassword] = useState<GivenPassword>('');
  const [everywhere, setEverywhere] = useState(false);
  const [pasted, setPasted] = useState('');
  const [notes, setNotes] = useState<readonly string[]>([]);
  const [verdict, setVerdict] = useState<Verdict>();
  const action = useAction();
  const conflict = useEditConflict(existing?.connection, {
    saveMine: () => action.run('save', save),
    load(connection) {
      setExisting(existing && { ...existing, connection });
      setDraft(connection);
      setPassword('');
    },
  });

  const kind = connectionKindOf(draft.kind);
  const secretLabel = kind?.secretLabel?.(settingsOf(draft));
  const context = { file, id: existing?.id, document: draft.propertyExpressions && document };
  const stored = useRequest(draft.secret && loginKey(draft), (signal) =>
    call(connectionRoutes.hasPassword, { ...context, connection: draft }, signal),
  );
  const update = (changes: Partial<Connection>): void => setDraft((current) => ({ ...current, ...changes }));
  const completed = (entered: Connection): Connection => ({
    ...entered,
    name: entered.name.trim() || suggestName(entered, takenNames),
    settings: settingsOf(entered),
  });

  const storedHint = stored.value?.hasPassword ? 'Stored. Type to replace it.' : undefined;
  const isReplacing = Boolean(password && storedHint);

  /** A pasted string counts whichever button is pressed, and takes the place of the form's values. */
  async function fillIn(): Promise<Login> {
    if (!pasted) return { connection: completed(draft), password: (secretLabel && password) || undefined };
    const { hasPassword, notes: unheeded = [], ...parsed } = await call(connectionRoutes.parse, { text: pasted });
    const changes = hasPassword ? parsed : { ...parsed, secret: undefined, secretAsOf: undefined };
    const given = hasPassword ? { within: pasted } : undefined;
    update(changes);
    setNotes(unheeded);
    setPasted('');
    setPassword(given ?? '');
    return { connection: completed({ ...draft, ...changes }), password: given };
  }

  /** A host counts as typed where the user has changed it, or has given a password for it. */
  async function enter(): Promise<Login> {
    const login = await fillIn();
    await allowTypedHosts(login.connection, login.password ? undefined : existing?.connection);
    return login;
  }

  async function test(): Promise<void> {
    setVerdict(undefined);
    const login = await enter();
    const about = loginKey(login.connection, login.password);
    setVerdict({ ...(await call(connectionRoutes.test, { ...context, ...login })), about });
  }

  async function save(): Promise<void> {
    const { connection, password } = await enter();
    if (takenNames.includes(connection.name))
      throw new Error(`A connection named "${connection.name}" is already there.`);
    // Replacing a password everywhere cannot be taken back, so it waits until the connection has been saved.
    const isSweeping = isReplacing && everywhere;
    const named =
      password && !isSweeping && (await call(connectionRoutes.storePassword, { ...context, connection, password }));
    const entry = { id: existing?.id ?? randomIds(connection.name), connection: { ...connection, ...(named || {}) } };
    if (!(await saveConnection(entry, conflict.mayReplace, choose))) return;
    if (password && isSweeping)
      await call(connectionRoutes.storePassword, { ...context, connection, password, everywhere });
    noteConnectionChange();
    revalidate();
    onClose();
  }

  const allowButton = (contacts: readonly Contact[]): ReactElement => (
    <Button size="small" onClick={() => action.run('test', () => allowHosts(contacts).then(test))}>
      Allow and test
    </Button>
  );

  const shownVerdict = !pasted && verdict?.about === loginKey(draft, secretLabel && password) ? verdict : undefined;
  const unapproved = shownVerdict?.unapproved;
  const failure = action.error ?? (shownVerdict?.ok === false && !unapproved ? shownVerdict.message : undefined);
  return (
    <Dialog
      title={existing ? `Edit ${existing.connection.name}` : 'New connection'}
      width={520}
      onClose={onClose}
      onSubmit={() => action.run('save', save)}
      footer={
        <div className={styles.footer}>
          {conflict.notice}
          {failure && <Notice tone="error">{failure}</Notice>}
          {unapproved && (
            <Notice tone="warning" actions={allowButton(unapproved)}>
              You have not typed or approved this host, so it was not contacted.
              <HostList contacts={unapproved} />
            </Notice>
          )}
          {!failure && shownVerdict?.ok && (
            <Notice tone="info" className={styles.success}>
              {shownVerdict.message}
            </Notice>
          )}
          <div className={form.row}>
            <Button icon={PlugZap} busy={action.busy === 'test'} onClick={() => action.run('test', test)}>
              Test Connection
            </Button>
            <Button className={styles.far} onClick={onClose}>
              Cancel
            </Button>
            <Button type="submit" variant="primary" busy={action.busy === 'save'}>
              {existing ? 'Save' : 'Create'}
            </Button>
          </div>
        </div>
      }
    >
      <div className={styles.identity}>
        <Labelled label="Kind">
          {(id) => (
            <Select
              id={id}
              value={draft.kind}
              placeholder={draft.kind}
              options={kinds.map((each) => ({ value: each.kind, label: each.title }))}
              onChange={(chosen) =>
                update({
                  kind: chosen,
                  settings: {},
                  secret: undefined,
                  secretAsOf: undefined,
                  propertyExpressions: undefined,
                  ...(connectionKindOf(chosen)?.family !== 'database' && { retainSameConnection: undefined }),
                })
              }
            />
          )}
        </Labelled>
        <TextField
          label="Name"
          value={draft.name}
          placeholder={suggestName(draft, takenNames)}
          onChange={(name) => update({ name })}
        />
        <Labelled label="Kept in">
          {(id) => (
            <Select
              id={id}
              value={draft.shared ? 'workspace' : 'package'}
              options={homes}
              disabled={Boolean(existing) || !file || isShared}
              onChange={(home) => update({ shared: home === 'workspace' || undefined })}
            />
          )}
        </Labelled>
      </div>
      {kind?.secretLabel && kind.family === 'database' && (
        <div className={form.row}>
          <TextInput
            type="password"
            icon={ClipboardPaste}
            aria-label="Connection string"
            placeholder="Paste a connection string, or fill in the form"
            value={pasted}
            onChange={({ target }) => setPasted(target.value)}
            onKeyDown={(event) => {
              if (event.key !== 'Enter') return;
              event.preventDefault();
              action.run('fill', fillIn);
            }}
          />
          <Button disabled={!pasted} busy={action.busy === 'fill'} onClick={() => action.run('fill', fillIn)}>
            Fill in
          </Button>
        </div>
      )}
      {notes.length > 0 && <Notice tone="warning">{notes.join(' ')}</Notice>}
      {kind && (
        <SettingsForm
          key={kind.kind}
          schema={kind.settings}
          stored={draft.settings}
          isShared={draft.shared}
          onChange={(name, value) =>
            setDraft(({ settings: { [name]: _, ...others }, ...rest }) => ({
              ...rest,
              settings: value === undefined ? others : { ...others, [name]: value },
            }))
          }
        >
          {secretLabel && (
            <div className={form.field}>
              <TextField
                label={secretLabel}
                help="Kept by the server, outside the package."
                type="password"
                autoComplete="new-password"
                value={typeof password === 'string' ? password : ''}
                placeholder={typeof password === 'string' ? storedHint : 'Taken from the connection string.'}
                onChange={setPassword}
              />
              {isReplacing && (
                <Checkbox
                  label="Replace it for every connection with this name, server and user"
                  checked={everywhere}
                  onChange={setEverywhere}
                />
              )}
            </div>
          )}
        </SettingsForm>
      )}
      {kind?.family === 'database' && (
        <Checkbox
          label="Retain the same connection from task to task"
          checked={Boolean(draft.retainSameConnection)}
          onChange={(isRetained) => update({ retainSameConnection: isRetained || undefined })}
        />
      )}
      {(!draft.shared || draft.propertyExpressions) && <DraftExpressions draft={draft} onChange={setDraft} />}
    </Dialog>
  );
}
