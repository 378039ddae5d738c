import { parameterVariable } from '@millrace/shared/analysis';
import { type Parameter, qualifiedName } from '@millrace/shared/document';
import { convert, literal } from '@millrace/shared/plan';
import { formatType, unboundedText, type Value } from '@millrace/shared/types';
import { constantOf } from '../engine/constants.ts';
import type { Workbench } from '../engine/workbench.ts';
import { messageOf, UsageError, UserError } from '../user-error.ts';
import { isSwitchOf } from './switches.ts';
import { assign, type Declarations } from './system.ts';

interface Settable {
  readonly qualified: string;
  readonly each: Parameter;
}

function settablesIn({ document, workspace }: Declarations): Settable[] {
  const parameters = { $Package: document.parameters, $Project: workspace.parameters };
  return [
    ...Object.values(document.variables).flatMap((each) =>
      each.isObject ? [] : { qualified: qualifiedName(each), each },
    ),
    ...Object.entries(parameters).flatMap(([namespace, declared]) =>
      Object.values(declared).map((each) => ({ qualified: `${namespace}::${each.name}`, each })),
    ),
  ];
}

const isNamed = ({ qualified, each }: Settable, name: string): boolean => name === qualified || name === each.name;

export const isDeclared = (declarations: Declarations, name: string): boolean =>
  isSwitchOf(declarations.document, name) || settablesIn(declarations).some((settable) => isNamed(settable, name));

/** What a `--set` name means. It may leave out its namespace when that leaves no doubt. */
export function declaredAs(declarations: Declarations, name: string): Parameter[] {
  if (isSwitchOf(declarations.document, name)) return [];
  const all = settablesIn(declarations);
  const namesOf = (found: typeof all): string[] => [...new Set(found.map(({ qualified }) => qualified))];
  const matches = all.filter((settable) => isNamed(settable, name));
  if (matches.length === 0) {
    throw new UsageError(
      `There is no parameter or variable named ${name}. The package has ${namesOf(all).join(', ') || 'none'}.`,
    );
  }
  if (namesOf(matches).length > 1) {
    throw new UsageError(`${name} could mean ${namesOf(matches).join(' or ')}. Give the whole name.`);
  }
  return matches.map(({ each }) => each);
}

/** Gives parameters and variables the values that were typed for them, checked against their types. */
export async function applySettings(
  declarations: Declarations,
  settings: Readonly<Record<string, string>>,
  workbench: Workbench,
): Promise<Declarations> {
  const context = { workbench, variables: new Map(), now: new Date() };
  const values = new Map<Parameter, Value>();
  for (const [name, text] of Object.entries(settings)) {
    for (const declared of declaredAs(declarations, name)) {
      const { type } = declared;
      const { value } = await constantOf(convert(literal(unboundedText, text), type), context).catch(
        (error: unknown) => {
          const shown = declared.sensitive ? 'that value' : `"${text}"`;
          throw new UserError(`${name} is a ${formatType(type)}, and cannot be set to ${shown}. ${messageOf(error)}`);
        },
      );
      values.set(declared, value);
    }
  }
  return assign(declarations, values);
}

/** Gives each sensitive parameter that has no value the one in its environment variable. */
export function withSensitiveValues({ document, workspace }: Declarations): Declarations {
  const values = [...Object.values(document.parameters), ...Object.values(workspace.parameters)]
    .filter(({ sensitive, value }) => sensitive && value === null)
    .map((parameter) => [parameter, process.env[parameterVariable(parameter.name)] ?? null] as const);
  return assign({ document, workspace }, new Map(values));
}
