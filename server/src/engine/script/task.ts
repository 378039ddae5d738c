import { namespacesOf } from '@millrace/shared/components/script';
import { nameGiver } from '@millrace/shared/document';
import type { ScriptObject, ScriptVariable } from '@millrace/shared/plan';
import type { ObjectValue } from '@millrace/shared/runs';
import { taskLifecycle } from '@millrace/shared/tasks';
import { unboundedText, type Value } from '@millrace/shared/types';
import { textOfCell } from './batches.ts';
import type { Field, FinalReply, Program, Setup } from './protocol.ts';
import { type Remark, Sandbox } from './sandbox.ts';
import { fieldOf } from './setup.ts';

export type GivenVariable = (ScriptVariable & { value: Value }) | (ScriptObject & { value: ObjectValue | undefined });

export interface ScriptTaskRequest {
  readonly program: Program;
  readonly variables: readonly GivenVariable[];
  readonly signal: AbortSignal;
  log(severity: 'info' | 'warning', text: string): void;
}

/** A result set is a list with an object for each row. */
function jsonOf(object: ObjectValue | undefined): Value {
  if (!object) return null;
  if (object.kind === 'json') return object.json === null ? null : JSON.stringify(object.json);
  const giveName = nameGiver([]);
  const keys = object.names.map((name, position) => giveName(name || `Column ${position}`));
  return JSON.stringify(object.rows.map((row) => Object.fromEntries(keys.map((key, at) => [key, row[at] ?? null]))));
}

function fieldFor(variable: GivenVariable): Field {
  if ('type' in variable) return fieldOf(variable);
  const family = variable.value?.kind === 'resultSet' ? 'rows' : 'object';
  return { ...fieldOf({ ...variable, type: unboundedText }), family, typeName: 'Object' };
}

/** Runs a script's `main`. Gives the variables that it changed, by qualified name: as canonical text, or an Object's JSON. */
export async function runScriptTask({
  program,
  variables,
  signal,
  log,
}: ScriptTaskRequest): Promise<Map<string, Value>> {
  const given = variables.map((each) => ({ ...each, cell: 'type' in each ? each.value : jsonOf(each.value) }));
  const namespaces = namespacesOf(given).map(([name, members]) => ({
    name,
    fields: members.map(fieldFor),
    values: members.map(({ cell }) => cell),
  }));
  const setup: Setup = { lifecycle: taskLifecycle, row: [], inputWidth: 0, outputs: [], namespaces };
  const hear = async (remark: Remark): Promise<void> => {
    if (remark.kind === 'log') log(remark.severity, remark.text);
  };
  const sandbox = new Sandbox(program, setup, signal);
  try {
    sandbox.request('start');
    await sandbox.reply(hear);
    sandbox.request('finish');
    const assigned = new Map((await sandbox.reply<FinalReply>(hear)).map(([name, cell]) => [name, textOfCell(cell)]));
    // A result set that was only read stays one.
    for (const each of given)
      if (!('type' in each) && assigned.get(each.name) === each.cell) assigned.delete(each.name);
    return assigned;
  } finally {
    await sandbox.close();
  }
}
