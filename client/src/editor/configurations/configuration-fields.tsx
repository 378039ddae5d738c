import { type Configuration, holdsPaths } from '@millrace/shared/document';
import type { Command } from '@millrace/shared/editing';
import type { ReactElement } from 'react';
import { edit } from '../../state/index.ts';
import { Checkbox } from '../../ui/index.ts';
import { ConnectionPicker } from '../connection/connection-picker.tsx';
import { DraftInput } from '../controls/draft-input.tsx';
import { Labelled } from '../controls/labelled.tsx';
import form from '../form/form.module.css';

export const kindTitles: Record<Configuration['kind'], string> = {
  file: 'XML file',
  environment: 'Environment variable',
  table: 'SQL table',
  parent: 'Parent package variable',
  windows: 'Registry entry',
};

type Wording = readonly [label: string, help?: string];

const sources: Record<Configuration['kind'], Wording> = {
  file: ['File', 'A .dtsConfig file, relative to the package.'],
  environment: ['Variable', 'The server reads only those that --allow-env names.'],
  table: ['Table'],
  parent: ['Variable', 'One that the calling task sees, such as User::Batch.'],
  windows: ['Key'],
};

const indirectSources: Partial<Record<Configuration['kind'], Wording>> = {
  file: ['Environment variable', "It holds the file's path."],
  table: ['Environment variable', 'It holds "connection";"table";"filter";'],
  parent: ['Environment variable', "It holds the name of the caller's variable."],
};

interface Props {
  readonly configuration: Configuration;
  /** That of the list of property paths to suggest. */
  readonly targetsId: string;
  changing(changes: Partial<Configuration>): Command;
}

export function ConfigurationFields({ configuration, targetsId, changing }: Props): ReactElement {
  const { kind, indirect, connection } = configuration;
  const text = (name: 'name' | 'source' | 'filter' | 'target', [label, help]: Wording, list?: string): ReactElement => (
    <Labelled label={label} help={help}>
      {(id) => (
        <DraftInput
          id={id}
          list={list}
          value={configuration[name] ?? ''}
          onCommit={(typed) => edit(changing({ [name]: typed.trim() }))}
        />
      )}
    </Labelled>
  );
  const flag = (name: 'indirect' | 'optional' | 'shared', label: string): ReactElement => (
    <Checkbox
      className={form.wide}
      label={label}
      checked={Boolean(configuration[name])}
      onChange={(isOn) => edit(changing({ [name]: isOn || undefined }))}
    />
  );
  return (
    <div className={form.form}>
      {text('name', ['Name'])}
      {text('source', (indirect && indirectSources[kind]) || sources[kind])}
      {kind === 'table' && !indirect && (
        <>
          <ConnectionPicker value={connection} families={['database']} choose={(id) => changing({ connection: id })} />
          {text('filter', ['Filter', 'The rows with this ConfigurationFilter are used.'])}
        </>
      )}
      {!holdsPaths(configuration) && (
        <div className={form.wide}>
          {text('target', ['Sets', 'Type a name to find the path of a property.'], targetsId)}
        </div>
      )}
      {kind in indirectSources && flag('indirect', 'Indirect: an environment variable says where it is')}
      {flag('optional', 'Optional: when it is missing, run with the values in the package')}
      {holdsPaths(configuration) && flag('shared', 'Shared: it may name things that only other packages have')}
    </div>
  );
}
