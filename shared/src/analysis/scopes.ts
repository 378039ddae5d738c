import {
  type Component,
  type Id,
  lacksValue,
  type PackageDocument,
  partsOf,
  type Task,
  type VisibleVariable,
  visibleVariables,
} from '../document/index.ts';
import {
  type CheckedExpression,
  checkExpression,
  isVariableNamed,
  referencedVariables,
  splitAssignment,
  variableReference,
} from '../expressions/index.ts';
import { fieldsInForce, parseSettings } from '../fields/index.ts';
import { taskDefinitionOf } from '../tasks/index.ts';
import { definitionOf, type Environment } from './environment.ts';

/** A task's id, or undefined for the package itself. */
export type ScopeId = Id | undefined;

/** The texts in a component's properties that could be variables' qualified names. */
const namesInProperties = ({ properties }: Component): string[] =>
  Object.values(properties)
    .flat()
    .filter((value): value is string => typeof value === 'string' && value.includes('::'));

/** The variables that a component refers to, as they are written. Its property expressions are not counted. */
export const variablesNamedBy = (component: Component): string[] => [
  ...namesInProperties(component),
  ...partsOf(component).flatMap(({ settings: { expression } }) => (expression ? referencedVariables(expression) : [])),
];

/** What the names of variables mean in each part of one package. */
export class Scopes {
  readonly #visible = new Map<ScopeId, VisibleVariable[]>();
  #assigned: Set<Id | undefined> | undefined;

  constructor(
    readonly document: PackageDocument,
    readonly environment: Environment,
  ) {}

  /** With their starting values, or those of now during a run. */
  variablesAt(scope: ScopeId): readonly VisibleVariable[] {
    const { workspace, current } = this.environment;
    const variables = this.#visible.get(scope) ?? visibleVariables(this.document, workspace, scope, current);
    this.#visible.set(scope, variables);
    return variables;
  }

  /** The variables that the names mean, with or without their namespaces. */
  named(names: readonly string[], scope: ScopeId): VisibleVariable[] {
    if (names.length === 0) return [];
    return this.variablesAt(scope).filter((variable) => names.some((name) => isVariableNamed(variable.name, name)));
  }

  /** Those variables, and all that the computed ones among them read. */
  inputsOf(names: readonly string[], scope: ScopeId): VisibleVariable[] {
    const found = new Map(this.named(names, scope).map((variable) => [variable.id ?? variable.name, variable]));
    for (const { id = '' } of found.values()) {
      const { expression = '', scope: home } = this.document.variables[id] ?? {};
      for (const input of this.named(referencedVariables(expression), home)) found.set(input.id ?? input.name, input);
    }
    return [...found.values()];
  }

  /** A sensitive parameter, or a variable that is computed from one. */
  isSecret({ name, sensitive, isComputed }: VisibleVariable, scope: ScopeId): boolean {
    return Boolean(sensitive || (isComputed && this.inputsOf([name], scope).some((input) => input.sensitive)));
  }

  /** Whether some task or a caller assigns to one of them, so that its stored value says little about a run. */
  changeInARun(variables: readonly VisibleVariable[]): boolean {
    return variables.some(
      ({ id, name, writable, isGivenLater }) =>
        isGivenLater || (writable ? this.#assignedIds().has(id) : this.#isAwaited(name)),
    );
  }

  /** Checks an expression that reads variables only. */
  check(text: string, scope: ScopeId, { allowsSecrets = false } = {}): CheckedExpression {
    const secret = this.named(referencedVariables(text), scope).find((each) => this.isSecret(each, scope));
    if (!secret || allowsSecrets) return checkExpression(text, { columns: [], variables: this.variablesAt(scope) });
    const message = `${variableReference(secret.name)} is sensitive, so only a connection's expressions may read it.`;
    return { fault: { kind: 'type', message, span: { from: 0, to: text.length } } };
  }

  /** The ids of the variables to which a task may give values. */
  assignedBy(taskId: Id): (Id | undefined)[] {
    const task = this.document.tasks[taskId] as Task;
    const definition = taskDefinitionOf(task.kind);
    const { values } = parseSettings(definition.properties, task.properties);
    const targets = fieldsInForce(definition.properties, values).flatMap(({ name, holds }) =>
      holds === 'assignment' ? (splitAssignment(String(values[name])).target?.name ?? []) : [],
    );
    // A component with a connection only reads the variables that it names. Any other may fill them.
    const filled = Object.values(task.components)
      .filter(({ kind }) => !definitionOf(this.environment, kind).connection)
      .flatMap(namesInProperties);
    return this.named([...(definition.fills?.(values) ?? []), ...targets, ...filled], taskId).map(({ id }) => id);
  }

  /** A parameter whose value is yet to be given. */
  #isAwaited(qualified: string): boolean {
    const [namespace, name] = qualified.split('::');
    const { parameters } = namespace === '$Project' ? this.environment.workspace : this.document;
    const isBlank =
      namespace?.startsWith('$') && Object.values(parameters).some((each) => each.name === name && lacksValue(each));
    return Boolean(isBlank || this.environment.givenLater?.has(qualified));
  }

  #assignedIds(): Set<Id | undefined> {
    this.#assigned ??= new Set(Object.keys(this.document.tasks).flatMap((taskId) => this.assignedBy(taskId)));
    return this.#assigned;
  }
}
