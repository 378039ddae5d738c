import {
  type Id,
  type Parameter,
  parameterSchema,
  qualifiedName,
  type Variable,
  variableSchema,
  variablesInScope,
} from '@millrace/shared/document';
import { refuse } from '@millrace/shared/editing';
import { unboundedText } from '@millrace/shared/types';
import { checked, requireKnownOptions, requireText, settingNamesOf } from './arguments.ts';
import { named, parseType } from './columns.ts';
import type { Declared, ParameterDeclaration, VariableDeclaration } from './contract/variables.ts';
import type { Draft } from './draft.ts';

const parameterOwners = { '$Package::': 'The package', '$Project::': 'The workspace' };
type Prefix = keyof typeof parameterOwners;

/** The members as the document has them, after these changes. */
function changed(before: Partial<Parameter>, changes: Partial<VariableDeclaration>): object {
  const { name = before.name ?? refuse('Give it a name.'), type } = changes;
  const { value = null } = { ...before, ...changes };
  if (value !== null) requireText(value, name);
  const stored = type === undefined ? before.type : parseType(type);
  return { ...before, ...changes, name, value, type: stored ?? refuse(`Give ${name} a type, such as DT_I4.`) };
}

function parameterAfter(before: Partial<Parameter>, changes: Partial<ParameterDeclaration>): Parameter {
  requireKnownOptions(changes, settingNamesOf(parameterSchema, []));
  return checked(parameterSchema, changed(before, changes));
}

function variableAfter(before: Partial<Variable>, changes: Partial<VariableDeclaration>): Variable {
  requireKnownOptions(changes, settingNamesOf(variableSchema, ['scope', 'isObject']));
  const isObject = changes.type === undefined ? before.isObject : changes.type === 'Object';
  if (!isObject) return checked(variableSchema, { ...changed(before, changes), isObject });
  if (changes.value) refuse('An Object variable has no value until a task fills it.');
  const members = changed({ ...before, type: unboundedText }, { ...changes, type: undefined, value: null });
  return checked(variableSchema, { ...members, isObject });
}

export function addParameter(draft: Draft, declaration: ParameterDeclaration, prefix: Prefix): string {
  draft.edit((edit) => edit.putParameter(parameterAfter({}, declaration)));
  return prefix + declaration.name;
}

export function addVariable(draft: Draft, declaration: VariableDeclaration, scope: Id | undefined): string {
  const variable = variableAfter({ scope }, declaration);
  draft.edit((edit) => edit.putVariable(variable));
  return qualifiedName(variable);
}

export function parameterNamed(draft: Draft, name: string, prefix: Prefix): Declared<ParameterDeclaration> {
  const all = Object.entries(draft.document.parameters).map(([id, each]) => ({ id, name: each.name }));
  const { id } = named(all, name.replace(prefix, ''), parameterOwners[prefix], 'parameter');
  const read = (): Parameter => draft.document.parameters[id] ?? refuse('That parameter has been removed.');
  return {
    get name() {
      return prefix + read().name;
    },
    configure: (changes) => void draft.edit((edit) => edit.putParameter(parameterAfter(read(), changes), id)),
    remove: () => draft.edit((edit) => edit.removeParameter(id)),
  };
}

export function variableNamed(
  draft: Draft,
  name: string,
  scope: Id | undefined,
  owner: string,
): Declared<VariableDeclaration> {
  const seen = [...variablesInScope(draft.document, scope)].map(([qualified, each]) => ({
    id: each.id,
    name: name.includes('::') ? qualified : each.name,
  }));
  const { id } = named(seen, name, owner, 'variable');
  const read = (): Variable => draft.document.variables[id] ?? refuse('That variable has been removed.');
  return {
    get name() {
      return qualifiedName(read());
    },
    configure: (changes) => void draft.edit((edit) => edit.putVariable(variableAfter(read(), changes), id)),
    remove: () => draft.edit((edit) => edit.removeVariable(id)),
  };
}
