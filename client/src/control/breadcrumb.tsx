import { dataFlowIds, enclosingTasks, handlersOf, type Id, isHandler } from '@millrace/shared/document';
import { ChevronRight, Network, Settings2, Zap } from 'lucide-react';
import { Fragment, type ReactElement, type ReactNode } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { ProblemCounts } from '../canvas/index.ts';
import { editPackage, openEditor, showFlow, useDesigner } from '../state/index.ts';
import { Button, IconButton, Select } from '../ui/index.ts';
import { goToTasks } from './actions.ts';
import styles from './control.module.css';
import { HandlerBadge } from './handler-badge.tsx';
import { problemsOfTask } from './problems.ts';
import { optionsForTasks, titleOfHandler } from './wording.ts';

const separator = <ChevronRight size={14} aria-hidden />;

function Flows({ flowId }: { readonly flowId: Id | undefined }): ReactNode {
  const names = useDesigner(
    useShallow(({ history: { present } }) =>
      Object.fromEntries(optionsForTasks(present, dataFlowIds(present)).map(({ value, label }) => [value, label])),
    ),
  );
  const options = Object.entries(names).map(([value, label]) => ({ value, label }));
  if (options.length <= 1) {
    return (
      flowId !== undefined && (
        <>
          {separator}
          <span aria-current="page">{names[flowId]}</span>
        </>
      )
    );
  }
  return (
    <>
      {separator}
      <Select
        className={styles.flows}
        aria-label="Data flow"
        placeholder="Go to a data flow…"
        value={flowId}
        options={options}
        onChange={showFlow}
      />
    </>
  );
}

/** The package's own tasks, or a handler's. */
function Canvas({ handler, isShown }: { readonly handler?: Id; readonly isShown: boolean }): ReactElement {
  const title = useDesigner(({ history }) => (handler ? titleOfHandler(history.present, handler) : 'Control flow'));
  const isOff = useDesigner(({ analysis }) => analysis.tasks.get(handler ?? '')?.isDisabled);
  if (!isShown) {
    return (
      <Button size="small" variant="ghost" icon={handler ? Zap : Network} onClick={() => goToTasks(handler)}>
        {title}
      </Button>
    );
  }
  return (
    <>
      <span aria-current="page" title={title}>
        {title}
        {isOff && ' (switched off)'}
      </span>
      <IconButton
        size="small"
        icon={Settings2}
        label={handler ? 'Properties of the handler' : 'Properties of the package'}
        onClick={() => (handler ? openEditor(handler) : editPackage())}
      />
    </>
  );
}

/** The package has no card on which to count their problems. */
function PackageHandlers(): ReactElement {
  const diagnostics = useDesigner(
    useShallow((state) => handlersOf(state.history.present, undefined).flatMap((id) => problemsOfTask(state, id))),
  );
  return (
    <>
      <HandlerBadge owner={undefined} />
      {diagnostics.length > 0 && <ProblemCounts diagnostics={diagnostics} />}
    </>
  );
}

/** Says which canvas is shown, and leads to the others. */
export function Breadcrumb(): ReactElement {
  const flowId = useDesigner((state) => (state.isControlFlowShown ? undefined : state.flowId));
  const handlers = useDesigner(
    useShallow(({ history: { present }, handlerId }) =>
      enclosingTasks(present, handlerId).filter((id) => isHandler(present.tasks[id])),
    ),
  );
  const isShown = (handler: Id | undefined): boolean => flowId === undefined && handler === handlers.at(-1);
  return (
    <nav className={styles.trail} aria-label="Breadcrumb">
      <Canvas isShown={isShown(undefined)} />
      {handlers.length === 0 && <PackageHandlers />}
      {handlers.map((handler) => (
        <Fragment key={handler}>
          {separator}
          <Canvas handler={handler} isShown={isShown(handler)} />
        </Fragment>
      ))}
      {(flowId !== undefined || handlers.length === 0) && <Flows flowId={flowId} />}
    </nav>
  );
}
