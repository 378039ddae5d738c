import { type Id, type Json, type Properties, tasksWithin } from '@millrace/shared/document';
import type { TaskSettings } from '@millrace/shared/editing';
import { field } from '@millrace/shared/fields';
import type { ReactElement } from 'react';
import * as z from 'zod';
import { DraftInput } from '../../editor/controls/draft-input.tsx';
import { Labelled } from '../../editor/controls/labelled.tsx';
import { Pane } from '../../editor/controls/pane.tsx';
import form from '../../editor/form/form.module.css';
import { SettingsForm } from '../../editor/form/settings-form.tsx';
import { closeDialog, edit, useDocument } from '../../state/index.ts';
import { Button, Dialog, Select } from '../../ui/index.ts';
import { moveToContainer, presentScene } from '../actions.ts';
import { optionsForTasks } from '../wording.ts';
import { useTask } from './context.ts';

const description = field(z.string().default(''), { label: 'Description', editor: 'multiline' });

const delayValidation = field(z.boolean().default(false), {
  label: 'Delay validation',
  help: 'Tables and files are checked only when they are needed, so that an earlier task can make them.',
});

const maxErrors = field(z.int().min(0).default(1), {
  label: 'Most errors',
  help: 'It fails once this many tasks within it have failed. 0 sets no limit.',
});

export const waitsFor = field(z.enum(['all', 'any']).default('all'), {
  label: 'With several constraints, it waits for',
  options: { all: 'All of them (AND)', any: 'Any one of them (OR)' },
});

const packageSettings = z.object({ description, delayValidation, maxErrors });

const taskSettings = z.object({
  description,
  disabled: field(z.boolean().default(false), {
    label: 'Disabled',
    help: 'It is neither checked nor run, and counts as having succeeded.',
  }),
  delayValidation,
  waitsFor,
  forcedOutcome: field(z.enum(['none', 'success', 'failure']).default('none'), {
    label: 'Report its outcome as',
    options: { none: 'What happened', success: 'Always success', failure: 'Always failure' },
  }),
});

const containerSettings = taskSettings.extend({ maxErrors });

const storedIn = (owner: TaskSettings): Properties =>
  Object.fromEntries(Object.entries(owner).filter(([name]) => name in containerSettings.shape));

/** A default is left out of the file. */
export function settingOf(name: string, value: Json | undefined): TaskSettings {
  const defaults: Properties = containerSettings.parse({});
  return { [name]: value === defaults[name] ? undefined : value };
}

export function GeneralTab(): ReactElement {
  const { id, task, focus } = useTask();
  const document = useDocument();
  const own = tasksWithin(document, id);
  const containers: Id[] = [...presentScene().values()].flatMap((shape) =>
    shape.type === 'container' ? [shape.id] : [],
  );
  const homes = optionsForTasks(
    document,
    containers.filter((each) => !own.includes(each)),
  );
  const rename = (name: string): void => void edit((transaction) => transaction.renameTask(id, name.trim()));
  return (
    <Pane>
      <div className={form.form}>
        <Labelled label="Name">{(input) => <DraftInput id={input} value={task.name} onCommit={rename} />}</Labelled>
        <Labelled label="Container">
          {(input) => (
            <Select
              id={input}
              value={task.parent ?? ''}
              options={[{ value: '', label: 'The package' }, ...homes]}
              onChange={(parent) => moveToContainer(id, parent || undefined)}
            />
          )}
        </Labelled>
      </div>
      <SettingsForm
        schema={containers.includes(id) ? containerSettings : taskSettings}
        stored={storedIn(task)}
        focus={focus}
        onChange={(name, value) => edit((transaction) => transaction.updateTask(id, settingOf(name, value)))}
      />
    </Pane>
  );
}

export function PackagePropertiesDialog(): ReactElement {
  return (
    <Dialog title="Package properties" onClose={closeDialog} footer={<Button onClick={closeDialog}>Done</Button>}>
      <SettingsForm
        schema={packageSettings}
        stored={storedIn(useDocument())}
        onChange={(name, value) => edit((transaction) => transaction.updatePackage(settingOf(name, value)))}
      />
    </Dialog>
  );
}
