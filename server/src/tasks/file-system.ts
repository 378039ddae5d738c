import type { Connection } from '@millrace/shared/document';
import { ownFile } from '@millrace/shared/metadata';
import { endsOf, type FileSystemEnd, type FileSystemProperties, fileSystem } from '@millrace/shared/tasks';
import { counted } from '@millrace/shared/wording';
import { Changes } from '../file-operations/changes.ts';
import { type Plan, planOperation } from '../file-operations/operations.ts';
import { placeOf } from '../file-operations/places.ts';
import { messageOf, UserError } from '../user-error.ts';
import { defineRunner, type TaskContext } from './runner.ts';

type Context = TaskContext<FileSystemProperties>;

async function endOf({ task, properties, variables, resources }: Context, end: FileSystemEnd): Promise<Connection> {
  const from = properties[`${end}From`];
  if (from === 'path') return ownFile(properties[end], task.name);
  if (from === 'connection') return resources.connection(properties[`${end}Connection`]);
  const variable = properties[`${end}Variable`];
  return ownFile((await variables.read(variable)).value ?? '', variable);
}

function save({ emit, signal }: Context, plan: Plan): Promise<string> {
  const changes = new Changes(signal);
  const work = (): Promise<string> =>
    plan
      .carryOut(changes)
      .finally(() => changes.close())
      .catch((error: unknown) => {
        const rest = `It stopped after ${counted(changes.count, 'change')} to files and folders, which it did not undo.`;
        const cause = messageOf(error).replace(/\.?$/, '.');
        throw new UserError(changes.count > 0 ? `${cause} ${rest}` : cause, { cause: error });
      });
  return emit.saving(plan.title, work, { hasSaved: () => changes.count > 0 });
}

export const fileSystemRunner = defineRunner(fileSystem, async (context) => {
  const { properties: settings, resources, emit } = context;
  const { access, turns } = resources;
  const source = placeOf(await endOf(context, 'source'), access);
  const destination = endsOf(settings).length > 1 ? placeOf(await endOf(context, 'destination'), access) : source;
  const plan = planOperation({ settings, source, destination, access });
  const targets = (plan.files ?? []).map((path) => ({
    connection: ownFile(path),
    subject: { kind: 'file', format: '', layout: {} } as const,
    access,
    onFailure(error: unknown): never {
      throw error;
    },
  }));
  const summary = await turns.during(
    targets,
    (text) => emit.waiting(text),
    () => save(context, plan),
  );
  emit.info(`${summary}.`);
  return undefined;
});
