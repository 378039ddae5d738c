import { produce } from 'immer';
import type { Environment } from '../analysis/environment.ts';
import {
  type Connection,
  type Id,
  type IdMinter,
  type Json,
  type PackageDocument,
  type Parameter,
  type Properties,
  partsOf,
  type Variable,
} from '../document/index.ts';
import { renameVariable } from '../expressions/index.ts';
import { checkedType } from './checked-values.ts';
import { refuse, requireFreeName } from './refusal.ts';

const others = <Item>(items: Record<Id, Item>, id: Id | undefined): Item[] =>
  Object.entries(items).flatMap(([otherId, item]) => (otherId === id ? [] : [item]));

/** Properties name a variable by its qualified name, alone or in a list. */
function renameInProperties(properties: Properties, from: string, to: string): void {
  const renamed = (value: Json): Json => (value === from ? to : value);
  for (const [name, value] of Object.entries(properties)) {
    if (value === from) properties[name] = to;
    else if (Array.isArray(value) && value.includes(from)) properties[name] = value.map(renamed);
  }
}

/** The half of a transaction that edits what a package declares: its connections, parameters and variables. */
export class Declarations {
  #document: PackageDocument;

  constructor(
    document: PackageDocument,
    readonly environment: Environment,
    protected readonly mintId: IdMinter,
  ) {
    this.#document = document;
  }

  /** With every command so far applied. */
  get document(): PackageDocument {
    return this.#document;
  }

  /** Adds a connection manager, or replaces the one with this id. Returns the id. */
  putConnection(connection: Connection, id: Id = this.mintId(connection.name)): Id {
    const taken = [...others(this.document.connections, id), ...others(this.environment.workspace.connections, id)];
    requireFreeName(connection.name, taken, 'A connection');
    this.update(({ connections }) => Object.assign(connections, { [id]: connection }));
    return id;
  }

  removeConnection(id: Id): void {
    const components = Object.values(this.document.tasks).flatMap((task) => Object.values(task.components));
    const users = components.filter(({ connection }) => connection === id).map(({ name }) => name);
    if (users.length > 0) refuse(`${this.document.connections[id]?.name ?? id} is still used by ${users.join(', ')}.`);
    this.update(({ connections }) => delete connections[id]);
  }

  /** Adds a variable, or replaces the one with this id. A new name reaches all that refers to it. Returns the id. */
  putVariable(variable: Variable, id: Id = this.mintId(variable.name)): Id {
    const rivals = others(this.document.variables, id).filter(({ scope }) => scope === variable.scope);
    return this.#put('variables', 'User', variable, id, rivals);
  }

  removeVariable(id: Id): void {
    this.update(({ variables }) => delete variables[id]);
  }

  /** As `putVariable`. */
  putParameter(parameter: Parameter, id: Id = this.mintId(parameter.name)): Id {
    return this.#put('parameters', '$Package', parameter, id, others(this.document.parameters, id));
  }

  removeParameter(id: Id): void {
    this.update(({ parameters }) => delete parameters[id]);
  }

  protected update(recipe: (draft: PackageDocument) => void): void {
    this.#document = produce(this.#document, (draft: PackageDocument) => void recipe(draft));
  }

  #put(section: 'variables' | 'parameters', namespace: string, item: Parameter, id: Id, rivals: Parameter[]): Id {
    const what = section === 'variables' ? 'A variable' : 'A parameter';
    requireFreeName(item.name, rivals, what);
    if (/[[\]]|::/.test(item.name)) refuse(`${what} cannot have brackets or "::" in its name.`);
    const before = this.document[section][id]?.name;
    this.update((draft) => Object.assign(draft[section], { [id]: { ...item, type: checkedType(item.type) } }));
    if (before !== undefined && before !== item.name)
      this.#rename(`${namespace}::${before}`, `${namespace}::${item.name}`);
    return id;
  }

  #rename(from: string, to: string): void {
    this.update(({ tasks }) => {
      for (const component of Object.values(tasks).flatMap((task) => Object.values(task.components))) {
        renameInProperties(component.properties, from, to);
        for (const { settings } of partsOf(component)) {
          if (settings.expression) settings.expression = renameVariable(settings.expression, from, to);
        }
      }
    });
  }
}
