import type { Diagnostic, Place } from '@millrace/shared/analysis';
import { type Constraint, dataFlowKind, type Id, type Task } from '@millrace/shared/document';
import { taskDefinitionOf } from '@millrace/shared/tasks';
import { LogIn } from 'lucide-react';
import { type ReactElement, type ReactNode, useState } from 'react';
import { useShallow } from 'zustand/react/shallow';
import styles from '../../editor/advanced-editor.module.css';
import { Pane } from '../../editor/controls/pane.tsx';
import { EditorHeader } from '../../editor/editor-header.tsx';
import { valuesOf } from '../../editor/form/settings-form.tsx';
import { ProblemCard } from '../../editor/problem-card.tsx';
import { PropertyExpressions } from '../../editor/variables/property-expressions.tsx';
import { reveal, useDesigner } from '../../state/index.ts';
import { Button, Tabs } from '../../ui/index.ts';
import { enter } from '../actions.ts';
import { fullNameOf, isPlaceholder, lookOf } from '../wording.ts';
import { ConstraintForm } from './constraint-editor.tsx';
import { TaskContext } from './context.ts';
import { GeneralTab } from './general-settings.tsx';
import { hasSettings, SettingsTab } from './settings-tab.tsx';

interface Props {
  readonly id: Id;
  onClose(): void;
}

/** The docked editor of a task or of a precedence constraint. */
export function ControlEditor({ id, onClose }: Props): ReactNode {
  const task = useDesigner(({ history }) => history.present.tasks[id]);
  const constraint = useDesigner(({ history }) => history.present.constraints[id]);
  return (
    <div className={styles.editor}>
      {task && <TaskEditor key={id} id={id} task={task} onClose={onClose} />}
      {constraint && <ConstraintEditor key={id} id={id} constraint={constraint} onClose={onClose} />}
    </div>
  );
}

const useFocus = (id: Id): Place | undefined =>
  useDesigner(({ focus }) => ((focus?.constraint ?? focus?.task) === id ? focus : undefined));

function Problems({ diagnostics }: { readonly diagnostics: readonly Diagnostic[] }): ReactElement {
  const attended = useDesigner(({ focus }) => focus);
  return <ProblemCard diagnostics={diagnostics} attended={attended} onGoTo={reveal} />;
}

type TabName = 'settings' | 'general' | 'expressions';

function TaskEditor({ id, task, onClose }: Props & { readonly task: Task }): ReactElement {
  const definition = taskDefinitionOf(task.kind);
  const kind = isPlaceholder(task) ? 'Placeholder' : definition.title;
  const noun = definition.isContainer ? 'Container' : 'Task';
  const title = task.name === kind ? noun : kind;
  const container = useDesigner(({ history }) => task.parent && fullNameOf(history.present, task.parent));
  const diagnostics = useDesigner(({ analysis }) => analysis.tasks.get(id)?.diagnostics) ?? [];
  const asked = useFocus(id);
  const first = hasSettings(task) ? 'settings' : 'general';
  const [choice, setChoice] = useState<{ tab: TabName; after: Place | undefined }>();
  const focus = choice?.after === asked ? undefined : asked;
  const tab = focus ? (focus.propertyExpression ? 'expressions' : first) : (choice?.tab ?? first);
  const count = Object.keys(task.propertyExpressions ?? {}).length;
  const tabs: { value: TabName; label: string }[] = [
    ...(first === 'settings' ? [{ value: first, label: 'Settings' } as const] : []),
    { value: 'general', label: 'General' },
    { value: 'expressions', label: count > 0 ? `Expressions (${count})` : 'Expressions' },
  ];
  const opener = task.kind === dataFlowKind && (
    <Button icon={LogIn} onClick={() => enter(id)}>
      Open the data flow
    </Button>
  );
  return (
    <TaskContext value={{ id, task, values: valuesOf(definition.properties, task.properties), focus }}>
      <EditorHeader
        definition={lookOf(definition)}
        name={task.name}
        subtitle={container ? `${title} · in ${container}` : title}
        actions={opener}
        onClose={onClose}
      />
      <Tabs
        label="Editor tabs"
        className={styles.tabs}
        value={tab}
        tabs={tabs}
        onChange={(chosen) => setChoice({ tab: chosen, after: asked })}
      >
        {tab === 'settings' && <SettingsTab />}
        {tab === 'general' && <GeneralTab />}
        {tab === 'expressions' && (
          <Pane>
            <PropertyExpressions owner={{ task: id }} focus={focus} />
          </Pane>
        )}
      </Tabs>
      <Problems diagnostics={diagnostics} />
    </TaskContext>
  );
}

function ConstraintEditor({ id, constraint, onClose }: Props & { readonly constraint: Constraint }): ReactElement {
  const ends = useDesigner(({ history }) =>
    [constraint.from, constraint.to].map((end) => history.present.tasks[end]?.name ?? end).join(' → '),
  );
  const diagnostics = useDesigner(
    useShallow(({ analysis }) => analysis.diagnostics.filter(({ place }) => place.constraint === id)),
  );
  return (
    <>
      <EditorHeader
        definition={{ icon: 'spline', role: 'transform' }}
        name={ends}
        subtitle="Precedence constraint"
        onClose={onClose}
      />
      <ConstraintForm id={id} constraint={constraint} focus={useFocus(id)} />
      <Problems diagnostics={diagnostics} />
    </>
  );
}
