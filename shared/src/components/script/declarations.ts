import type { VisibleVariable } from '../../document/index.ts';
import type { ScriptObject, ScriptPort, ScriptVariable } from '../../plan/index.ts';
import { type DataType, familyOf, formatType, type TypeFamily } from '../../types/index.ts';
import { namespacesOf, rowColumnsOf, type ScriptView, shapeOf } from './shape.ts';

export const builtIns = `
/** A number stands for the digits with which it prints. */
type DecimalLike = Decimal | string | bigint | number;
/** \`halfUp\` takes a half away from zero, \`halfEven\` to the even digit, and \`down\` cuts digits off. */
type Rounding = 'halfUp' | 'halfEven' | 'down';

/** An exact decimal number. Use its methods: operators such as + and < throw, and === compares objects. */
declare class Decimal {
  private constructor();
  static from(value: DecimalLike): Decimal;
  plus(other: DecimalLike): Decimal;
  minus(other: DecimalLike): Decimal;
  times(other: DecimalLike): Decimal;
  /** The quotient, with this many decimal places. */
  dividedBy(other: DecimalLike, places: number, rounding?: Rounding): Decimal;
  /** With exactly this many decimal places. The default rounding is \`halfUp\`. */
  round(places?: number, rounding?: Rounding): Decimal;
  negated(): Decimal;
  abs(): Decimal;
  /** -1 if this is the smaller, 0 if they are equal, 1 if this is the greater. */
  compare(other: DecimalLike): -1 | 0 | 1;
  equals(other: DecimalLike): boolean;
  lessThan(other: DecimalLike): boolean;
  greaterThan(other: DecimalLike): boolean;
  /** The nearest number, which may have fewer digits. */
  toNumber(): number;
  toString(): string;
}

/** Adds lines to the run's messages. \`warn\` and \`error\` add warnings; to fail the run, throw an Error. */
declare const console: Record<'log' | 'info' | 'warn' | 'error', (...values: unknown[]) => void>;
`;

interface Representation {
  readonly reads: string;
  readonly takes?: string;
  readonly example?: string;
}

const representations: Record<TypeFamily, Representation> = {
  boolean: { reads: 'boolean' },
  integer: { reads: 'number', takes: 'number | bigint' },
  float: { reads: 'number' },
  decimal: { reads: 'Decimal', takes: 'DecimalLike' },
  text: { reads: 'string' },
  binary: { reads: 'Uint8Array' },
  guid: { reads: 'string', example: '{6F9619FF-8B86-D011-B42D-00C04FC964FF}' },
  date: { reads: 'string', example: '2024-03-01' },
  time: { reads: 'string', example: '08:00:00' },
  timestamp: { reads: 'string', example: '2024-03-01 08:00:00' },
};

function representationOf(type: DataType): Representation {
  const usual = representations[familyOf(type)];
  if (type.kind === 'DT_I8' || type.kind === 'DT_UI8') return { ...usual, reads: 'bigint' };
  return type.kind === 'DT_DBTIMESTAMPOFFSET' ? { ...usual, example: `${usual.example} +05:30` } : usual;
}

/** Any text as a member's name. TypeScript counts U+2028 and U+2029 as line ends, and JSON does not. */
const quoted = (name: string): string =>
  JSON.stringify(name).replaceAll('\u2028', '\\u2028').replaceAll('\u2029', '\\u2029');

function commentOn(type: DataType): string {
  const { example } = representationOf(type);
  return `/** ${formatType(type)}${example ? `, such as ${example}` : ''} */`;
}

function member({ name, type, writable }: ScriptVariable, nullable = true): string {
  const { reads, takes = reads } = representationOf(type);
  const [key, read] = [quoted(name), nullable ? `${reads} | null` : reads];
  if (!writable) return `${commentOn(type)} readonly ${key}: ${read};`;
  return `${commentOn(type)} get ${key}(): ${read}; set ${key}(value: ${takes} | null);`;
}

const block = (members: readonly string[]): string => `{\n${members.join('\n')}\n}`;

function outputMember({ name, synchronous, exclusionGroup, columns }: ScriptPort): string {
  const declare = (comment: string, methods: string): string =>
    `/** ${comment} */ readonly ${quoted(name)}: { ${methods} };`;
  if (synchronous && exclusionGroup === 0) return declare('Synchronous: it gets every input row by itself.', '');
  if (synchronous) {
    const directRow =
      '\n/** Sends the row here, as it is when processInputRow returns. */ directRow(row: InputRow): void;';
    return declare(`Synchronous, in exclusion group ${exclusionGroup}.`, directRow);
  }
  const values = columns.map(({ name, type }) => {
    const { reads, takes = reads } = representationOf(type);
    return `${commentOn(type)} ${quoted(name)}?: ${takes} | null;`;
  });
  const addRow = `\n/** Adds a row. A column that is left out is NULL. */ addRow(values: ${block(values)}): void;`;
  return declare('Asynchronous: it gets the rows that the script adds.', addRow);
}

const objectMember = ({ name, writable }: ScriptObject): string =>
  `/** Object: a result set's rows, any other JSON value, or null */ ${writable ? '' : 'readonly '}${quoted(name)}: any;`;

/** `visible` tells which of the listed variables start as NULL. */
export function variablesDeclaration(
  listed: readonly (ScriptVariable | ScriptObject)[],
  visible: readonly VisibleVariable[],
): string {
  const namespaces = namespacesOf(listed).map(([namespace, variables]) => {
    const startsNull = (name: string): boolean =>
      namespace !== 'System' && visible.find((each) => each.name === `${namespace}::${name}`)?.value === null;
    const members = variables.map((each) =>
      'type' in each ? member(each, startsNull(each.name)) : objectMember(each),
    );
    return `readonly ${quoted(namespace)}: ${block(members)};`;
  });
  return `/** Those listed under Read-only variables and Read-write variables. */
declare const variables: ${block(namespaces)};
`;
}

/** The text of a .d.ts file with every global that this component's script can use beyond the language's own. */
export function scriptDeclarations(view: ScriptView): string {
  const shape = shapeOf(view);
  return `${builtIns}
/** The selected input columns, and the own columns of the synchronous outputs. */
interface InputRow ${block(rowColumnsOf(shape).map((column) => member(column)))}
/** The component's outputs, by name. */
declare const outputs: ${block(shape.outputs.map(outputMember))};
${variablesDeclaration(shape.variables, view.variables)}`;
}
