import { type ConfigurationOutcome, configurationRoutes } from '@millrace/shared/api';
import { type Configuration, freeName, holdsPaths, type PackageDocument } from '@millrace/shared/document';
import type { Command } from '@millrace/shared/editing';
import { counted } from '@millrace/shared/wording';
import { ArrowDown, ArrowUp, Trash2 } from 'lucide-react';
import { type ReactElement, useId, useState } from 'react';
import { call, edit, useAction, useDesigner, useDocument, useRequest } from '../../state/index.ts';
import { Button, IconButton, Notice, Select, Switch } from '../../ui/index.ts';
import { Section } from '../controls/pane.tsx';
import { ConfigurationFields, kindTitles } from './configuration-fields.tsx';
import styles from './configurations.module.css';

const rearranging =
  (change: (all: readonly Configuration[]) => Configuration[]): Command =>
  (transaction) =>
    transaction.setConfigurations({ configurations: change(transaction.document.configurations ?? []) });

const adding = (kind: Configuration['kind']): Command =>
  rearranging((all) => {
    const name = freeName(
      kindTitles[kind],
      all.map((each) => each.name),
    );
    return [...all, { name, kind, source: kind === 'table' ? 'SSIS Configurations' : '' }];
  });

const moving = (from: number, to: number): Command =>
  rearranging((all) => all.toSpliced(from, 1).toSpliced(to, 0, ...all.slice(from, from + 1)));

const Outcome = ({ applied, problems }: ConfigurationOutcome): ReactElement => (
  <>
    {problems.map(({ severity, message }) => (
      <Notice key={message} tone={severity}>
        {message}
      </Notice>
    ))}
    {(applied.length > 0 || problems.length === 0) && (
      <Notice
        tone="info"
        title={applied.length > 0 ? `It sets ${counted(applied.length, 'value')}.` : 'It sets nothing.'}
      >
        <ul className={styles.paths}>
          {[...new Set(applied)].map((path) => (
            <li key={path}>{path}</li>
          ))}
        </ul>
      </Notice>
    )}
  </>
);

/** The package's configurations, in the order in which they are applied. Each change is an edit. */
export function Configurations(): ReactElement {
  const document = useDocument();
  const file = useDesigner((state) => state.file) ?? '';
  const { configurations = [], disableConfigurations } = document;
  const [checked, setChecked] = useState<{ document: PackageDocument; outcomes: ConfigurationOutcome[] }>();
  const action = useAction();
  const targetsId = useId();
  const targets = useRequest(
    configurations.every(holdsPaths) ? undefined : JSON.stringify([file, document.variables, document.connections]),
    (signal) => call(configurationRoutes.targets, { file, document }, signal),
  );
  const check = async (): Promise<void> => {
    const { present } = useDesigner.getState().history;
    setChecked({ document: present, ...(await call(configurationRoutes.check, { file, document: present })) });
  };

  function entry(configuration: Configuration, index: number): ReactElement {
    const { name, kind, disabled } = configuration;
    const changing = (changes: Partial<Configuration>): Command =>
      rearranging((all) => all.map((each) => (each.name === name ? { ...each, ...changes } : each)));
    const outcome = checked?.document === document ? checked.outcomes.find((each) => each.name === name) : undefined;
    const isLast = index === configurations.length - 1;
    return (
      <fieldset key={index} className={styles.configuration} aria-label={name}>
        <div className={styles.bar}>
          <Switch
            label={kindTitles[kind]}
            checked={!disabled}
            onChange={(isOn) => edit(changing({ disabled: !isOn || undefined }))}
          />
          <IconButton
            icon={ArrowUp}
            label={`Move ${name} up`}
            disabled={index === 0}
            onClick={() => edit(moving(index, index - 1))}
          />
          <IconButton
            icon={ArrowDown}
            label={`Move ${name} down`}
            disabled={isLast}
            onClick={() => edit(moving(index, index + 1))}
          />
          <IconButton
            icon={Trash2}
            label={`Delete ${name}`}
            onClick={() => edit(rearranging((all) => all.toSpliced(index, 1)))}
          />
        </div>
        <ConfigurationFields configuration={configuration} targetsId={targetsId} changing={changing} />
        {outcome && <Outcome {...outcome} />}
      </fieldset>
    );
  }

  return (
    <Section
      title="Configurations"
      help="Each gives values to the package as it opens. A later one wins, and a calling package's variables come last."
    >
      {configurations.length > 0 && (
        <div className={styles.bar}>
          <Switch
            label="Use configurations"
            checked={!disableConfigurations}
            onChange={(isOn) => edit((transaction) => transaction.setConfigurations({ disableConfigurations: !isOn }))}
          />
          <Button
            busy={Boolean(action.busy)}
            disabled={disableConfigurations}
            onClick={() => action.run('check', check)}
          >
            Check
          </Button>
        </div>
      )}
      {action.error && <Notice tone="error">{action.error}</Notice>}
      {configurations.map(entry)}
      <Select<Configuration['kind']>
        className={styles.adder}
        aria-label="Add a configuration"
        value={undefined}
        placeholder="Add a configuration…"
        options={(['file', 'environment', 'table', 'parent'] as const).map((value) => ({
          value,
          label: kindTitles[value],
        }))}
        onChange={(kind) => edit(adding(kind))}
      />
      <datalist id={targetsId}>
        {targets.value?.paths.map((path) => (
          <option key={path} value={path} />
        ))}
      </datalist>
    </Section>
  );
}
