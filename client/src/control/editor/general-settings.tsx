import type { Place } from '@millrace/shared/analysis';
import { childrenOf, type Id, isHandler, type PackageDocument, tasksWithin } from '@millrace/shared/document';
import { fieldsOf } from '@millrace/shared/fields';
import { taskDefinitionOf } from '@millrace/shared/tasks';
import { Fragment, type ReactElement, type ReactNode } from 'react';
import { DraftInput } from '../../editor/controls/draft-input.tsx';
import { Labelled } from '../../editor/controls/labelled.tsx';
import { Pane, Section } from '../../editor/controls/pane.tsx';
import form from '../../editor/form/form.module.css';
import { SettingsForm } from '../../editor/form/settings-form.tsx';
import { edit, useDocument } from '../../state/index.ts';
import { Select } from '../../ui/index.ts';
import { moveToContainer } from '../actions.ts';
import { optionsForTasks } from '../wording.ts';
import { type TabProps, useTask } from './context.ts';
import { Overridden } from './overridden.tsx';
import * as groups from './setting-groups.ts';

interface Props {
  /** A task, or else the package. */
  readonly owner: Id | undefined;
  readonly shown: readonly groups.SettingGroup[];
  readonly focus?: Place;
}

/** Forms for settings that a task or the package has whatever its kind. */
export function OwnSettings({ owner, shown, focus }: Props): ReactNode {
  const document = useDocument();
  const settings = document.tasks[owner ?? ''] ?? document;
  const store = (changes: groups.Settings): void =>
    void edit((transaction) =>
      owner === undefined ? transaction.updatePackage(changes) : transaction.updateTask(owner, changes),
    );
  return shown.map(({ schema, read, change }) => (
    <Fragment key={Object.keys(schema.shape)[0]}>
      <Overridden fields={fieldsOf(schema)} expressions={settings.propertyExpressions} />
      <SettingsForm
        schema={schema}
        stored={read(settings)}
        focus={focus}
        onChange={(name, value) => store(change(settings, name, value))}
      />
    </Fragment>
  ));
}

/** A placeholder counts while it holds tasks. */
const holdsTasks = (document: PackageDocument, id: Id): boolean =>
  Boolean(taskDefinitionOf(document.tasks[id]?.kind ?? '').isContainer) || childrenOf(document, id).length > 0;

function NameAndContainer(): ReactElement {
  const { id, task } = useTask();
  const document = useDocument();
  const own = tasksWithin(document, id);
  const homes = Object.keys(document.tasks).filter((each) => !own.includes(each) && holdsTasks(document, each));
  const rename = (name: string): void => void edit((transaction) => transaction.renameTask(id, name.trim()));
  return (
    <div className={form.form}>
      <Labelled label="Name">{(input) => <DraftInput id={input} value={task.name} onCommit={rename} />}</Labelled>
      <Labelled label="Container">
        {(input) => (
          <Select
            id={input}
            value={task.parent ?? ''}
            options={[{ value: '', label: 'The package' }, ...optionsForTasks(document, homes)]}
            onChange={(parent) => moveToContainer(id, parent || undefined)}
          />
        )}
      </Labelled>
    </div>
  );
}

export function GeneralTab({ focus }: TabProps): ReactElement {
  const { id, task } = useTask();
  const isContainer = holdsTasks(useDocument(), id);
  const settings = (...shown: groups.SettingGroup[]): ReactElement => (
    <OwnSettings owner={id} shown={shown} focus={focus} />
  );
  return (
    <Pane>
      {!isHandler(task) && <NameAndContainer />}
      {settings(groups.description, groups.disabled, groups.delayValidation)}
      {isHandler(task) ? settings(groups.transaction) : settings(groups.waitsFor, groups.transaction)}
      <Section title="Failure">
        {isContainer ? settings(groups.outcomeOfContainer) : settings(groups.outcomeOfTask, groups.retry)}
        {settings(groups.failAround)}
      </Section>
    </Pane>
  );
}

export function PackageGeneralTab({ focus }: TabProps): ReactElement {
  const settings = (...shown: groups.SettingGroup[]): ReactElement => (
    <OwnSettings owner={undefined} shown={shown} focus={focus} />
  );
  return (
    <Pane>
      {settings(groups.description, groups.concurrency, groups.transaction, groups.delayValidation, groups.disabled)}
      <Section title="Failure">{settings(groups.outcomeOfContainer)}</Section>
      <Section title="Checkpoints" help="They let a scheduled run take up a failed one by itself. Resume needs none.">
        {settings(groups.checkpoints)}
      </Section>
    </Pane>
  );
}
