import type { BatchReply, Cell, Field, FinalReply, Outside, Setup, Step, Written } from '../protocol.ts';
import type { Codec } from './codecs.ts';
import type { recordType, Values } from './records.ts';

type Hooks = Record<string, ((row?: Values) => void) | undefined>;

/** The script's top level. It fills `exports`, and gives the lifecycle functions that it declares. */
type Module = (exports: Hooks, require: (name: string) => never) => Hooks;

/** Gives the script its `outputs` and `variables`, and takes it through its lifecycle. It runs inside the sandbox. */
export function startRuntime(
  setup: Setup,
  outside: Outside,
  module: Module,
  typeOf: typeof recordType,
  codecOf: (field: Field) => Codec,
): Record<Step, (json: string) => string> & { row(): number | undefined } {
  const [mostAddedRows, mostCharacters, progressEveryMs] = [512, 1_000_000, 20];
  const writableRow = setup.row.filter(({ writable }) => writable);
  const assigned = new Map<string, Cell>();
  const flushes: (() => void)[] = [];
  let hooks: Hooks = {};
  let outputsAreOpen = false;
  let written: Written = [];
  let charactersWritten = 0;
  let directed: number[][] = [];
  let rowsBefore = 0;
  /** Within the batch: the row under way, and the first row of `written`. */
  let [index, rowsHandedOver] = [0, 0];
  /** The row under way: as the script has it, and the object behind that. */
  let row: Values | undefined;
  let rowValues: Values | undefined;

  function fail(message: string): never {
    throw new TypeError(message);
  }

  const guarded = (set: (values: Values, name: string, value: unknown) => boolean): ProxyHandler<Values> => ({
    set,
    deleteProperty: (_, name) => fail(`${String(name)} cannot be deleted. Set it to null.`),
    defineProperty: (_, name) => fail(`${String(name)} cannot be redefined.`),
  });

  const rowType = typeOf(setup.row, setup.inputWidth, codecOf, {
    unknown: (name) => `The row has no column ${name}. Check its name, and that it is a selected input column.`,
    readOnly: (name) => `${name} is read-only. Make it a read-write input column to set it.`,
  });
  const rowGuard = guarded((values, name, value) => {
    if (values !== rowValues) fail(`${name} cannot be set on a row that has already been passed on.`);
    charactersWritten += rowType.assign(values, name, value, written, (index - rowsHandedOver) * writableRow.length);
    return true;
  });

  /** Bytes and objects can be changed in place, which no assignment shows. */
  const mutableIn = (fields: readonly Field[]): string[] =>
    fields
      .filter(({ writable, family }) => writable && ['binary', 'object', 'rows'].includes(family))
      .map(({ name }) => name);

  const namespaces = setup.namespaces.map(({ name: namespace, fields, values }) => {
    const type = typeOf(fields, fields.length, codecOf, {
      unknown: (name) => `The script has no variable ${namespace}::${name}. List it among the script's variables.`,
      readOnly: (name) => `${namespace}::${name} is read-only. List it under Read-write variables to set it.`,
    });
    const guard = guarded((target, name, value) => {
      const cells: Cell[] = [];
      type.assign(target, name, value, cells, 0);
      assigned.set(`${namespace}::${name}`, cells.at(-1) as Cell);
      return true;
    });
    return { namespace, variables: new Proxy(type.create(values, 0), guard), mutable: mutableIn(fields) };
  });

  function rowAdder(output: number, name: string, columns: readonly Field[]): (values: Values) => void {
    const type = typeOf(columns, 0, codecOf, { unknown: (column) => `${name} has no column ${column}.` });
    const nulls = columns.map(() => null);
    let rows: Cell[][] = [];
    let characters = 0;
    const flush = (): void => {
      if (rows.length > 0) outside.added(output, JSON.stringify(rows));
      [rows, characters] = [[], 0];
    };
    flushes.push(flush);
    return (values) => {
      if (!outputsAreOpen) fail('Rows can be added only in createNewOutputRows, processInputRow and finishOutputs.');
      if (typeof values !== 'object' || values === null) fail('addRow takes the values: addRow({ Name: value }).');
      const cells = nulls.slice();
      characters += type.encode(values, cells);
      if (rows.push(cells) >= mostAddedRows || characters > mostCharacters) flush();
    };
  }

  const rowDirector = (output: number) => (given: Values) => {
    if (row === undefined || given !== row) fail('directRow takes the row that processInputRow is working on.');
    const rows = directed[output] as number[];
    if (rows[rows.length - 1] !== index) rows.push(index);
  };

  const outputs = setup.outputs.map(({ name, takes, columns }, output) => {
    const noAdding = (): never => fail(`${name} is synchronous, so no rows can be added to it. Make it asynchronous.`);
    const noDirecting = (): never => fail(`Rows can be directed to ${name} only if it is in an exclusion group.`);
    const addRow = takes === 'added' ? rowAdder(output, name, columns) : noAdding;
    return [name, { addRow, directRow: takes === 'directed' ? rowDirector(output) : noDirecting }];
  });
  Object.assign(globalThis, {
    outputs: new Proxy(Object.fromEntries(outputs), {
      get: (all, name) => (typeof name === 'symbol' || name in all ? all[name] : fail(`There is no output ${name}.`)),
    }),
    variables: Object.fromEntries(namespaces.map(({ namespace, variables }) => [namespace, variables])),
  });

  function load(): void {
    const exported: Hooks = {};
    const declared = module(exported, (name) => fail(`A script cannot import "${name}", or anything else.`));
    hooks = { ...declared, ...exported };
    for (const [name, hook] of Object.entries(hooks)) {
      if (!setup.lifecycle.includes(name))
        fail(`The script exports ${name}, which is never called. It may export ${setup.lifecycle.join(', ')}.`);
      if (hook !== undefined && Object.prototype.toString.call(hook) !== '[object Function]')
        fail(`${name} must be a plain function: not async, and not a generator.`);
    }
  }

  function call(name: string, mayAddRows: boolean): void {
    outputsAreOpen = mayAddRows;
    outside.progress();
    hooks[name]?.();
  }

  function startWriting(from: number, to: number): void {
    [rowsHandedOver, charactersWritten] = [from, 0];
    written = new Array((to - from) * writableRow.length).fill(false);
  }

  function reply(answer: BatchReply | FinalReply | null): string {
    for (const flush of flushes) flush();
    return JSON.stringify(answer);
  }

  return {
    row: () => (row === undefined ? undefined : rowsBefore + index),

    start() {
      load();
      call('main', false);
      call('preExecute', false);
      call('createNewOutputRows', true);
      return reply(null);
    },

    /** Takes the number of rows, and then their cells end to end. */
    rows(json) {
      const cells: Cell[] = JSON.parse(json);
      const count = cells[0] as number;
      const { processInputRow = () => {} } = hooks;
      const [{ create }, { inputWidth }, { now }] = [rowType, setup, Date];
      const mutable = mutableIn(setup.row);
      startWriting(0, count);
      directed = setup.outputs.map(() => []);
      let progressDue = 0;
      for (index = 0; index < count; index++) {
        if (now() >= progressDue) {
          outside.progress();
          progressDue = now() + progressEveryMs;
        }
        rowValues = create(cells, 1 + index * inputWidth);
        row = new Proxy(rowValues, rowGuard);
        processInputRow(row);
        if (mutable.length > 0) for (const name of mutable) row[name] = rowValues[name];
        if (charactersWritten > mostCharacters) {
          outside.written(JSON.stringify(written.slice(0, (index + 1 - rowsHandedOver) * writableRow.length)));
          startWriting(index + 1, count);
        }
      }
      row = undefined;
      rowValues = undefined;
      rowsBefore += count;
      return reply({ written, directed });
    },

    finish() {
      call('finishOutputs', true);
      call('postExecute', false);
      for (const { variables, mutable } of namespaces)
        for (const name of mutable) Reflect.set(variables, name, variables[name]);
      return reply([...assigned]);
    },
  };
}
