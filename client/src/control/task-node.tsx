import { dataFlowKind, enclosingTasks, type Id, type Task } from '@millrace/shared/document';
import { taskDefinitionOf } from '@millrace/shared/tasks';
import { Handle, type NodeProps, type Position as Side } from '@xyflow/react';
import clsx from 'clsx';
import { memo, type ReactElement, type ReactNode } from 'react';
import { useShallow } from 'zustand/react/shallow';
import card from '../canvas/component-node.module.css';
import { faces } from '../canvas/faces.ts';
import { NameInput, ProblemCounts, RunPill } from '../canvas/index.ts';
import { statusNames } from '../panels/run-state.tsx';
import { edit, shownRun, taskInRun, useDesigner, useRuns } from '../state/index.ts';
import { ComponentIcon, counted, formatCount, formatDuration } from '../ui/index.ts';
import styles from './control.module.css';
import type { ShapeElement } from './elements.ts';
import { HandlerBadge } from './handler-badge.tsx';
import { problemsOfTask } from './problems.ts';
import { isPlaceholder, lookOf } from './wording.ts';

function subtitleOf(task: Task, own: string | undefined): string | undefined {
  if (task.kind === dataFlowKind) return counted(Object.keys(task.components).length, 'component');
  const definition = taskDefinitionOf(task.kind);
  if (isPlaceholder(task)) return `Placeholder · ${own || task.kind}`;
  return own || (task.name.startsWith(definition.title) ? undefined : definition.title);
}

function TaskRunBadge({ id }: { readonly id: Id }): ReactNode {
  const containers = useDesigner(useShallow(({ history }) => enclosingTasks(history.present, id)));
  const {
    state,
    starts = 1,
    failures,
    milliseconds,
    message,
  } = useRuns(useShallow((runs) => ({ ...taskInRun(runs.runs, shownRun(runs), id, containers) })));
  if (state === undefined || state === 'disabled') return null;
  const text = state === 'succeeded' ? formatDuration(milliseconds ?? 0) : statusNames[state];
  const times = counted(starts, 'time');
  const repeated =
    state === 'failed' && failures ? `Failed ${formatCount(failures)} of ${times}` : `${text} · ${times}`;
  return (
    <RunPill state={state} title={[statusNames[state], message].filter(Boolean).join(': ')}>
      {starts > 1 ? repeated : text}
    </RunPill>
  );
}

const ports = faces.map((face) => (
  <Handle
    key={face}
    id={face}
    type="source"
    position={face as Side}
    className={clsx(card.port, styles.port)}
    title="Drag to the task that is to follow"
    data-port={face}
  />
));

function Heading({ id, task, isOff }: { readonly id: Id; readonly task: Task; readonly isOff: boolean }): ReactElement {
  const isRenaming = useDesigner((state) => state.renaming === id);
  const diagnostics = useDesigner(useShallow((state) => problemsOfTask(state, id)));
  const summary = useDesigner(({ analysis }) => analysis.tasks.get(id)?.subtitle);
  const subtitle = [
    task.disabled && 'Disabled',
    task.transaction === 'required' && 'Transaction',
    subtitleOf(task, summary),
  ]
    .filter(Boolean)
    .join(' · ');
  const rename = (name: string): void => void edit((transaction) => transaction.renameTask(id, name));
  return (
    <>
      <ComponentIcon definition={lookOf(taskDefinitionOf(task.kind))} tile />
      <div className={card.text} title={[task.name, subtitle, task.description].filter(Boolean).join('\n')}>
        {isRenaming ? (
          <NameInput label="Task name" name={task.name} onRename={rename} />
        ) : (
          <div className={styles.name}>{task.name}</div>
        )}
        {subtitle && <div className={card.subtitle}>{subtitle}</div>}
      </div>
      {!isOff && <ProblemCounts diagnostics={diagnostics} />}
      <TaskRunBadge id={id} />
      <HandlerBadge owner={id} />
    </>
  );
}

function TaskCard({ id, type, data, selected }: NodeProps<ShapeElement>): ReactNode {
  const task = useDesigner(({ history }) => history.present.tasks[id]);
  const isOff = useDesigner(({ analysis }) => Boolean(analysis.tasks.get(id)?.isDisabled));
  if (!task) return null;
  const heading = <Heading id={id} task={task} isOff={isOff} />;
  const looks = clsx(styles.task, isOff && styles.off, isPlaceholder(task) && styles.placeholder);
  if (type === 'task') {
    return (
      <div className={clsx(card.card, selected && card.selected, looks)}>
        {heading}
        {ports}
      </div>
    );
  }
  return (
    <div className={clsx(styles.container, selected && styles.selected, data.isDropTarget && styles.dropTarget, looks)}>
      <div className={styles.heading}>{heading}</div>
      {ports}
    </div>
  );
}

/** It does not depend on its position, so a drag draws nothing again. */
export const TaskNode = memo(
  TaskCard,
  (a, b) =>
    a.id === b.id && a.type === b.type && a.selected === b.selected && a.data.isDropTarget === b.data.isDropTarget,
);
