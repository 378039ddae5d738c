import { packageRoutes } from '@millrace/shared/api';
import { packageExtension } from '@millrace/shared/document';
import { fieldsOf } from '@millrace/shared/fields';
import { taskDefinitionOf } from '@millrace/shared/tasks';
import { ArrowUpRight } from 'lucide-react';
import { type ReactElement, useId } from 'react';
import { DraftInput } from '../../editor/controls/draft-input.tsx';
import type { ControlProps } from '../../editor/form/field-control.tsx';
import form from '../../editor/form/form.module.css';
import { applies } from '../../editor/form/settings-form.tsx';
import { call, openPackage, pathFrom, useDesigner, useRequest, useWorkspace } from '../../state/index.ts';
import { Button } from '../../ui/index.ts';
import { useTask } from './context.ts';

/** The workspace's other packages, by their paths from this one. */
function useOtherPackages(): Map<string, string> {
  const own = useDesigner(({ file }) => file);
  const files = useWorkspace(({ packages }) => packages);
  return new Map(files.filter((file) => file !== own).map((file) => [pathFrom(own, file), file]));
}

/** The file that the task calls, if the workspace has it. An imported task still names the `.dtsx`. */
function useCalledFile(): string | undefined {
  const { task, values } = useTask();
  const fields = fieldsOf(taskDefinitionOf(task.kind).properties);
  const path = values[fields.find((field) => field.holds === 'package' && applies(field, values))?.name ?? ''];
  return useOtherPackages().get(String(path).replace(/\.dtsx$/i, packageExtension));
}

/** The names of the called package's parameters, as far as they are known. */
export function useCalledParameters(): string[] {
  const file = useCalledFile();
  const { value } = useRequest(file, (signal) => call(packageRoutes.open, { file: file ?? '' }, signal));
  return value && 'document' in value ? Object.values(value.document.parameters).map(({ name }) => name) : [];
}

export function PackageInput({ id, field, value, onChange }: ControlProps): ReactElement {
  const list = useId();
  const paths = [...useOtherPackages().keys()];
  const file = useCalledFile();
  return (
    <div className={form.row}>
      <DraftInput id={id} aria-label={field.label} list={list} value={String(value ?? '')} onCommit={onChange} />
      <datalist id={list}>
        {paths.map((path) => (
          <option key={path} value={path} />
        ))}
      </datalist>
      <Button icon={ArrowUpRight} disabled={!file} onClick={() => openPackage(file)}>
        Open
      </Button>
    </div>
  );
}
