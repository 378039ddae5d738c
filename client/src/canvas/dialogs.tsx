import type { Id, Task } from '@millrace/shared/document';
import { pathFault } from '@millrace/shared/editing';
import { type ReactElement, useState } from 'react';
import { closeDialog } from '../state/index.ts';
import { ComponentIcon, Dialog, Field, Notice, optionsOf, Select } from '../ui/index.ts';
import { attach, freePorts } from './actions.ts';
import { addComponent } from './adding.ts';
import styles from './dialogs.module.css';
import { isNameWorthShowing } from './elements.ts';
import { usePendingTool } from './tools.ts';

/** Asks which member of a family to add. */
export function FamilyDialog(): ReactElement | null {
  const { tool, placement } = usePendingTool();
  if (!tool) return null;
  const close = (): void => usePendingTool.setState({ tool: undefined });
  return (
    <Dialog title={tool.title} description={tool.question} onClose={close}>
      {tool.members.map((member) => (
        <button
          key={member.kind}
          type="button"
          className={styles.choice}
          onClick={() => {
            close();
            addComponent(member, placement);
          }}
        >
          <ComponentIcon definition={member} tile />
          <span>
            <strong>{member.title}</strong>
            {member.summary}
          </span>
        </button>
      ))}
    </Dialog>
  );
}

/** Attaches a path without a pointer. */
export function ConnectDialog({ flow, from }: { readonly flow: Task; readonly from: Id }): ReactElement {
  const outputs = freePorts(flow, from, 'output');
  const [output = '', setOutput] = useState(outputs[0]);
  const targets = Object.entries(flow.components).flatMap(([id, component]) =>
    freePorts(flow, id, 'input')
      .filter((port) => !pathFault(flow, { component: from, port: output }, { component: id, port }))
      .map((port) => ({
        value: `${id} ${port}`,
        label: isNameWorthShowing(component, 'input') ? `${component.name} · ${port}` : component.name,
        end: { component: id, port },
      })),
  );
  const [chosen, setChosen] = useState<string>();
  const target = targets.find(({ value }) => value === chosen) ?? targets[0];
  return (
    <Dialog
      title={`Attach a path from ${flow.components[from]?.name}`}
      onClose={closeDialog}
      onSubmit={() => target && attach({ component: from, port: output }, target.end) && closeDialog()}
      submit={{ label: 'Attach', disabled: !target }}
    >
      {target ? (
        <>
          <Field label="Output">
            <Select value={output} options={optionsOf(outputs)} onChange={setOutput} />
          </Field>
          <Field label="To">
            <Select value={target.value} options={targets} onChange={setChosen} />
          </Field>
        </>
      ) : (
        <Notice tone="info">
          {outputs.length === 0
            ? 'It has no free output. A Multicast sends the same rows to two places.'
            : 'No component after it has a free input. Add one from the toolbox.'}
        </Notice>
      )}
    </Dialog>
  );
}
