import {
  connectionOf,
  type Environment,
  type ExpressionOwner,
  Formulas,
  withComponentValues,
  withConnectionValues,
  withoutNulls,
  withPackageValues,
} from '@millrace/shared/analysis';
import {
  type Connection,
  flowIdOf,
  type Id,
  type PackageDocument,
  type Properties,
  type Task,
  type Variable,
} from '@millrace/shared/document';
import { taskDefinitionOf } from '@millrace/shared/tasks';
import type { Value } from '@millrace/shared/types';
import type { OpenedPackage, Scope } from '../workspace/index.ts';
import { secretsFromEnvironment } from '../workspace/secrets.ts';

/** A package on its way from its stored values to those of one run. What it was made from stays as it is. */
export class Draft implements OpenedPackage {
  document: PackageDocument;
  environment: Environment;
  scope: Scope;

  constructor({ document, environment, scope }: OpenedPackage) {
    this.document = document;
    this.environment = environment;
    this.scope = scope;
  }

  get formulas(): Formulas {
    return new Formulas(this.document, this.environment);
  }

  /** `kind` is that which a connection becomes. */
  set(owner: ExpressionOwner, sets: Properties, kind?: string): void {
    if ('package' in owner) this.document = withPackageValues(this.document, sets);
    else if ('connection' in owner)
      this.#changeConnection(owner.connection, (each) => withConnectionValues(each, sets, kind));
    else if ('task' in owner) {
      this.#changeTask(owner.task, (task) => {
        const { shape } = taskDefinitionOf(task.kind).properties;
        const [own, common] = [true, false].map((isOwn) =>
          Object.fromEntries(Object.entries(withoutNulls(sets)).filter(([name]) => name in shape === isOwn)),
        );
        return { ...task, ...common, properties: { ...task.properties, ...own } };
      });
    } else {
      this.#changeTask(flowIdOf(this.document, owner.component) ?? '', (flow) => {
        const component = flow.components[owner.component];
        const changed = component && { [owner.component]: withComponentValues(component, sets) };
        return { ...flow, components: { ...flow.components, ...changed } };
      });
    }
  }

  setVariable(id: Id, changes: Partial<Variable>): void {
    const { variables } = this.document;
    this.document = {
      ...this.document,
      variables: { ...variables, [id]: { ...(variables[id] as Variable), ...changes } },
    };
  }

  setParameter(id: Id, value: Value): void {
    const { parameters } = this.document;
    const changed = parameters[id] && { [id]: { ...parameters[id], value } };
    this.document = { ...this.document, parameters: { ...parameters, ...changed } };
  }

  /** The password goes into the scope, so that it is in no document. */
  setPassword(id: Id, password: string): void {
    const secret = this.keyOfConnection(id);
    this.#changeConnection(id, (connection) => ({ ...connection, secret, secretAsOf: undefined }));
    this.hide(secret, password);
  }

  /** Keeps a secret out of all that the run says. */
  hide(key: string, secret: string): void {
    this.scope = { ...this.scope, passwords: { ...this.scope.passwords, [key]: secret } };
  }

  /** As `Scope.redirected` has it. */
  keyOfConnection(id: Id): string {
    return `${id in this.document.connections ? this.scope.file : ''}#${id}`;
  }

  #changeTask(id: Id, change: (task: Task) => Task): void {
    const { tasks } = this.document;
    this.document = { ...this.document, tasks: { ...tasks, [id]: change(tasks[id] as Task) } };
  }

  #changeConnection(id: Id, change: (connection: Connection) => Connection): void {
    const changed = <Home extends Pick<PackageDocument, 'connections'>>(home: Home): Home => ({
      ...home,
      connections: { ...home.connections, [id]: change(home.connections[id] as Connection) },
    });
    if (id in this.document.connections) this.document = changed(this.document);
    else this.environment = { ...this.environment, workspace: changed(this.environment.workspace) };
    // A server ties the environment's passwords to their logins as it starts. On the command line they go by name.
    if (this.scope.allowedFolders) return;
    const ofEnvironment = secretsFromEnvironment([connectionOf(this.document, this.environment, id) as Connection]);
    this.scope = { ...this.scope, secrets: { ...ofEnvironment, ...this.scope.secrets } };
  }
}
