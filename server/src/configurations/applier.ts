import { configurationFault, type Diagnostic, saysWhere } from '@millrace/shared/analysis';
import {
  type Configuration,
  configurationsInForce,
  holdsPaths,
  type Id,
  qualifiedName,
  spelled,
} from '@millrace/shared/document';
import {
  type PathTarget,
  type PropertyPath,
  type PropertyPaths,
  propertyPathsOf,
  resolvePath,
} from '@millrace/shared/dtsx';
import { listOf } from '@millrace/shared/wording';
import { UserError } from '../user-error.ts';
import { asText } from '../variables/evaluator.ts';
import { givenSource } from '../variables/switches.ts';
import { MissingSource } from './environment.ts';
import { remedyFor } from './remedy.ts';
import { type Entry, entriesOf, type Reading } from './sources.ts';
import { assignTo, idOf, isComputed } from './targets.ts';

export interface Problem extends Pick<Diagnostic, 'severity' | 'code' | 'message'> {
  /** The name of the one that it is about. */
  readonly configuration?: string;
}

/** A variable takes an Expression only once its EvaluateAsExpression is on, so expressions go last. */
function inOrderOfEffect(entries: readonly Entry[]): Entry[] {
  const isExpression = ({ path }: Entry): boolean => /[.[]Expression\]?$/i.test(path);
  return [...entries.filter((each) => !isExpression(each)), ...entries.filter(isExpression)];
}

/** Applies one package's configurations to its draft. No mistake in them is thrown. */
export class Applier {
  readonly problems: Problem[] = [];
  /** By configuration: the paths of what it has set. */
  readonly applied = new Map<string, string[]>();
  readonly #reading: Reading;
  readonly #given: ReadonlySet<Id>;
  readonly #isOffline: boolean;
  readonly #paths: PropertyPaths;
  /** By configuration: the paths that name something which the package lacks. */
  readonly #strays = new Map<Configuration, string[]>();
  #hasUnread = false;
  #mayChange = false;
  /** The ids of all that some configuration has named. */
  readonly #reached = new Set<Id | undefined>();

  /** `given` are the variables and parameters that `--set` has named. */
  constructor(reading: Reading, given: ReadonlySet<Id>, isOffline = false) {
    this.#reading = reading;
    this.#given = given;
    this.#isOffline = isOffline;
    this.#paths = propertyPathsOf(reading.draft.document, reading.draft.environment);
  }

  /** Some value is unread, or may be another when the package is called. */
  get isProvisional(): boolean {
    return this.#hasUnread || this.#mayChange;
  }

  async applyAll(): Promise<void> {
    const { draft, settings } = this.#reading;
    const all = configurationsInForce(draft.document).filter((each) => givenSource(settings, each) !== '');
    const entries = new Map<Configuration, Entry[]>();
    const applyEach = async (configurations: readonly Configuration[]): Promise<void> => {
      for (const each of configurations) {
        entries.set(each, entries.get(each) ?? (await this.#read(each)));
        await this.#apply(each, entries.get(each) ?? []);
      }
    };
    // SSIS applies the list twice, so a file can say where a table is wherever it stands in the list.
    if (all.some(({ kind }) => kind === 'table'))
      await applyEach(all.filter(({ kind }) => kind !== 'table' && kind !== 'parent'));
    await applyEach(all);
    for (const [configuration, paths] of this.#strays) this.#reportStrays(configuration, paths);
  }

  async #read(configuration: Configuration): Promise<Entry[]> {
    const { draft, caller, signal } = this.#reading;
    const { kind, target = '', optional } = configuration;
    const single = holdsPaths(configuration) ? undefined : resolvePath(this.#paths, target);
    const fault = configurationFault(draft.formulas, configuration);
    const remedy = remedyFor(this.#reading, configuration);
    if (fault) return this.#report(configuration, 'error', 'invalid', `cannot be read. ${fault} ${remedy}`);
    if (single && 'target' in single && this.#isOverridden(single.target)) return [];
    // A wrong target is reported whether or not there is a value for it.
    if (single && 'miss' in single) return [{ path: target, given: asText(null) }];
    if (kind === 'parent' && !caller)
      return this.#report(
        configuration,
        'warning',
        'no-caller',
        `sets nothing while no package calls this one, so ${target} keeps its own value.`,
      );
    // After a failure, a table's connection may still lead to the server that the package was designed against.
    if (kind === 'table' && (this.#isOffline || this.problems.some(({ severity }) => severity === 'error'))) {
      this.#hasUnread = true;
      return [];
    }
    try {
      return await entriesOf(this.#reading, configuration);
    } catch (error) {
      signal?.throwIfAborted();
      if (!(error instanceof UserError)) throw error;
      const { message } = error;
      if (!(error instanceof MissingSource))
        return this.#report(configuration, 'error', 'unreadable', `cannot be read. ${message} ${remedy}`);
      if (optional) return this.#report(configuration, 'warning', 'missing', `is left out. ${message}`);
      this.#hasUnread = true;
      const severity = this.#isOffline && kind !== 'parent' ? 'warning' : 'error';
      return this.#report(configuration, severity, 'missing', `is missing. ${message} ${remedy}`);
    }
  }

  async #apply(configuration: Configuration, entries: readonly Entry[]): Promise<void> {
    const applied: string[] = [];
    const strays: string[] = [];
    for (const entry of inOrderOfEffect(entries)) {
      const found = resolvePath(this.#paths, entry.path);
      try {
        if ('target' in found) {
          if (await this.#assign(configuration, found, entry)) applied.push(spelled(found));
        } else if (found.miss === 'absent') strays.push(entry.path);
        else if (found.miss === 'malformed')
          throw new UserError(
            'That is no property path. Write one such as \\Package.Variables[User::Name].Properties[Value].',
          );
        // SSIS's wizard lists every property of a thing, most of them blank.
        else if (found.miss === 'unmodelled' && !('value' in entry.given && entry.given.value === ''))
          throw new UserError('Millrace has no such property. Remove it from the configuration.');
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
        this.#report(configuration, 'error', 'value', `cannot set ${entry.path}. ${error.message}`);
      }
    }
    this.applied.set(configuration.name, applied);
    if (strays.length > 0) this.#strays.set(configuration, strays);
  }

  /** Says whether the value counts. */
  async #assign(configuration: Configuration, path: PropertyPath, { given, mayChange }: Entry): Promise<boolean> {
    const { draft } = this.#reading;
    const { target } = path;
    this.#reached.add(idOf(target));
    if (this.#isOverridden(target)) return false;
    this.#mayChange ||= Boolean(mayChange);
    if ('object' in given) {
      const variable = 'variable' in target ? draft.document.variables[target.variable] : undefined;
      if (!variable?.isObject || variable.scope !== undefined || qualifiedName(variable) !== given.object)
        throw new UserError(
          `${given.object} is an Object, which passes only to an Object of the package with that name.`,
        );
      draft.setVariable(idOf(target) ?? '', { fromCaller: true });
    } else await assignTo(draft, target, given, this.#reading.evaluator());
    if (!isComputed(draft, target)) return true;
    this.#report(
      configuration,
      'warning',
      'overruled',
      `sets ${spelled(path)}, whose expression takes the place of that value.`,
    );
    return false;
  }

  #isOverridden(target: PathTarget): boolean {
    const { draft } = this.#reading;
    const id = idOf(target) ?? '';
    if (!('owner' in target)) return this.#given.has(id);
    const isRedirected = 'connection' in target.owner && draft.scope.redirected?.includes(draft.keyOfConnection(id));
    return Boolean(isRedirected) && saysWhere(target.field.name);
  }

  /** Whether the package has something of the path's sort that keeps its stored value, and so may be what was meant. */
  #mayBeMisnamed(path: string): boolean {
    const { document, formulas, scope } = this.#reading.draft;
    const isOfConnection = /\.Connections\[/i.test(path);
    // Nothing in a .dtsx was renamed here, and SSIS refuses only a connection that the package lacks.
    if (/\.dtsx$/i.test(scope.file ?? '') && !isOfConnection) return false;
    const isLeft = (id: Id): boolean => !this.#reached.has(id) && !this.#given.has(id);
    if (/\.Variables\[/i.test(path)) {
      const assigned = new Set(Object.keys(document.tasks).flatMap((id) => formulas.assignedBy(id)));
      const constants = Object.entries(document.variables).filter(
        ([id, { expression, fromCaller }]) => expression === undefined && !fromCaller && !assigned.has(id),
      );
      return [...constants.map(([id]) => id), ...Object.keys(document.parameters)].some(isLeft);
    }
    if (!isOfConnection) return true;
    const used = Object.values(document.tasks).flatMap((task) => [task, ...Object.values(task.components)]);
    return [...Object.keys(document.connections), ...used.flatMap(({ connection }) => connection ?? [])]
      .filter((id) => !scope.redirected?.includes(this.#reading.draft.keyOfConnection(id)))
      .some(isLeft);
  }

  #reportStrays(configuration: Configuration, paths: readonly string[]): void {
    const setsSome = Boolean(this.applied.get(configuration.name)?.length);
    const names = `names ${listOf(paths, 5)}, which the package lacks.`;
    const report = (severity: Problem['severity'], text: string): void =>
      void this.#report(configuration, severity, 'target', text);
    const isSuspect = !configuration.shared && !this.#hasUnread && paths.some((path) => this.#mayBeMisnamed(path));
    if (!holdsPaths(configuration))
      report('error', `${names} Choose another property. ${remedyFor(this.#reading, configuration)}`);
    else if (isSuspect)
      report('error', `${names} Mend the name, or mark the configuration as shared with other packages.`);
    else if (!configuration.shared || !setsSome) report('warning', names);
  }

  #report({ name }: Configuration, severity: Problem['severity'], code: string, text: string): [] {
    const message = `The configuration ${name} ${text}`;
    if (!this.problems.some((each) => each.message === message))
      this.problems.push({ severity, code: `configuration-${code}`, message, configuration: name });
    return [];
  }
}
