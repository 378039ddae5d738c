import type { Fix, Report } from '../../analysis/diagnostic.ts';
import { groupedBy, namesOf } from '../../document/index.ts';
import type { ScriptShape } from '../../plan/index.ts';
import { listOf } from '../../wording/index.ts';
import { lifecycle } from './compile.ts';
import { type Mention, mentionsIn } from './mentions.ts';
import { namespacesOf, rowColumnsOf, type ScriptView, shapeOf, type VariableLists } from './shape.ts';

interface NameFault {
  /** Completes "Line 3 of the script …". */
  readonly problem: string;
  readonly fixes?: readonly Fix[];
}

const lacking = (name: string, owner: string, members: readonly { readonly name: string }[]): NameFault => ({
  problem: `uses ${name}, but ${owner} has ${members.length > 0 ? `only ${listOf(namesOf(members), 8)}` : 'none'}. Change the script, or the name.`,
});

function columnFault(view: ScriptView, shape: ScriptShape, { name, isSet }: Mention): NameFault | undefined {
  const { byId, columns, isComplete } = view.getVirtualInput('Input');
  // A selected column that does not arrive has a problem of its own.
  if (!isComplete || view.input('Input').columns.some(({ lineageId }) => !byId.has(lineageId))) return undefined;
  const row = rowColumnsOf(shape);
  const known = row.find((column) => column.name === name);
  if (known && (known.writable || !isSet)) return undefined;
  const column = known ?? columns.find((each) => each.name === name && !row.some(({ id }) => id === each.id));
  if (!column) return lacking(name, 'the row', row);
  const select = (title: string, usage: 'readOnly' | 'readWrite'): Fix[] => [
    { title, apply: (edit) => edit.component(view.id).input('Input').setUsageType(column.id, usage) },
  ];
  if (!isSet)
    return {
      problem: `reads ${name}, which is not a selected input column.`,
      fixes: select(`Select ${name}`, 'readOnly'),
    };
  const canWrite = view.surroundings.definition.allows?.includes('readWrite');
  return {
    problem: `sets ${name}, which is not a read-write input column.`,
    fixes: canWrite ? select(`Make ${name} read-write`, 'readWrite') : [],
  };
}

function outputFault(
  { outputs }: ScriptShape,
  { name, owner: [, port, method, ...rest] }: Mention,
): NameFault | undefined {
  const output = outputs.find((each) => each.name === (port ?? name));
  if (port === undefined) return output ? undefined : lacking(`the output ${name}`, 'the component', outputs);
  if (!output || method !== 'addRow' || rest.length > 0) return undefined;
  return namesOf(output.columns).includes(name) ? undefined : lacking(`the column ${name}`, port, output.columns);
}

export function variableFault(lists: VariableLists, { name, owner, isSet }: Mention): NameFault | undefined {
  const { readOnlyVariables, readWriteVariables } = lists;
  const namespaces = namespacesOf([...readOnlyVariables, ...readWriteVariables].map((each) => ({ name: each })));
  if (owner.length !== 2 || !namespaces.some(([namespace]) => namespace === owner[1])) return undefined;
  const qualified = `${owner[1]}::${name}`;
  if (readWriteVariables.includes(qualified) || (!isSet && readOnlyVariables.includes(qualified))) return undefined;
  return {
    problem: `uses ${qualified}, which is not among its ${isSet ? 'read-write ' : ''}variables. List it, or change the script.`,
  };
}

function faultOf(view: ScriptView, shape: ScriptShape, mention: Mention): NameFault | undefined {
  const [root, ...within] = mention.owner;
  if (root === 'outputs') return outputFault(shape, mention);
  if (root === 'variables') return variableFault(view.properties, mention);
  return within.length === 0 && view.component.inputs.length > 0 ? columnFault(view, shape, mention) : undefined;
}

/** Reports each name on which the script would throw: as an error if a run is sure to get there. */
export function reportNames(
  script: string,
  called: readonly string[],
  report: Report,
  faultIn: (mention: Mention) => NameFault | undefined,
): void {
  const faults = mentionsIn(script, called).flatMap((mention) => {
    const fault = mention.name in Object.prototype ? undefined : faultIn(mention);
    return fault ? [{ ...mention, ...fault }] : [];
  });
  for (const uses of groupedBy(faults, ({ owner, name }) => JSON.stringify([owner, name])).values()) {
    const { problem, fixes = [], span } = uses.find(({ isSet }) => isSet) ?? (uses[0] as (typeof faults)[number]);
    const line = script.slice(0, span.from).split('\n').length;
    const severity = uses.some(({ isCertain }) => isCertain) ? 'error' : 'warning';
    report.add(severity, 'script-name', `Line ${line} of the script ${problem}`, {
      at: { property: 'script', span },
      fixes,
    });
  }
}

export function checkNames(view: ScriptView, report: Report): void {
  const shape = shapeOf(view);
  reportNames(view.properties.script, lifecycle, report, (mention) => faultOf(view, shape, mention));
}
