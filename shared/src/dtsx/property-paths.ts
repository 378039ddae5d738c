import { type Environment, type ExpressionOwner, expressibleFields } from '../analysis/index.ts';
import {
  type Component,
  type Connection,
  type Id,
  legalName,
  type PackageDocument,
  type PlacedProperty,
  parsePropertyPath,
  placeOfConnection,
  placeOfParameter,
  placeOfTask,
  placeOfVariable,
  sortedEntries,
} from '../document/index.ts';
import type { FieldEntry } from '../fields/index.ts';
import { dtsidOf, foreignOf } from './carry/foreign.ts';
import { componentMappings } from './components/registry.ts';
import { isWorkbookClass } from './connections/file.ts';
import { connectionExpressions } from './connections/managers.ts';
import { componentExpressions } from './flow/expressible.ts';
import { type ExpressibleProperties, isHarmless, packageExpressions, taskExpressions } from './property-expressions.ts';
import { mappings } from './tasks/registry.ts';

// SSIS's property paths, such as `\Package\Loop\Task.Properties[TimeOut]`, by which a configuration names what it sets.

export const variableProperties = {
  value: 'Value',
  expression: 'Expression',
  isComputed: 'EvaluateAsExpression',
  readOnly: 'ReadOnly',
  raisesChangedEvent: 'RaiseChangedEvent',
  name: 'Name',
  namespace: 'Namespace',
};

export type PathTarget =
  | { readonly owner: ExpressionOwner; readonly field: FieldEntry }
  | { readonly variable: Id; readonly property: keyof typeof variableProperties }
  | { readonly parameter: Id };

export interface PropertyPath extends PlacedProperty {
  readonly target: PathTarget;
}

/** A file that was made in Millrace has no class yet, and would be a flat file or a workbook. */
function namesOfConnection(connection: Connection): ExpressibleProperties[] {
  const known = foreignOf(connection).class;
  const classes = known === undefined && connection.kind === 'file' ? ['FLATFILE', 'EXCEL'] : [known];
  const ofWorkbook =
    connection.kind === 'file' && isWorkbookClass(known) ? [{ path: 'ConnectionString' }, { path: 'ServerName' }] : [];
  return [...classes.map((className) => connectionExpressions(connection.kind, className)), ...ofWorkbook];
}

function namesOfComponent(component: Component): ExpressibleProperties {
  const ofKind = componentMappings.filter(({ kind }) => kind === component.kind);
  const mapping = ofKind.find(({ classes }) => classes[0] === foreignOf(component).class) ?? ofKind[0];
  return mapping ? componentExpressions(mapping, component) : {};
}

export interface PropertyPaths {
  readonly paths: readonly PropertyPath[];
  /** How the paths of placeholders begin. What cannot run needs no values. */
  readonly standIns: readonly string[];
  /** A path can name a connection by its GUID. These are the usual places, by those in lower case. */
  readonly aliases: ReadonlyMap<string, string>;
}

function standInsOf(document: PackageDocument, connections: readonly [Id, Connection][]): string[] {
  const isStandIn = ({ kind }: { kind: string }): boolean => kind === 'placeholder';
  return [
    ...connections.flatMap(([, each]) => (isStandIn(each) ? `${placeOfConnection(each.name)}.` : [])),
    ...Object.entries(document.tasks).flatMap(([id, task]) => [
      ...(isStandIn(task) ? [`${placeOfTask(document, id)}.`] : []),
      ...Object.values(task.components).flatMap((each) =>
        isStandIn(each) ? `${placeOfTask(document, id)}.[${each.name}].` : [],
      ),
    ]),
  ];
}

/** All that a configuration can set: the variables, and whatever an expression can. */
export function propertyPathsOf(document: PackageDocument, environment: Environment): PropertyPaths {
  function pathsOf(
    owner: ExpressionOwner,
    place: string,
    names: ExpressibleProperties = {},
    spell = (name: string) => name,
  ): PropertyPath[] {
    const fields = expressibleFields(document, environment, owner);
    return Object.entries(names).flatMap(([modelName, name]) => {
      const field = fields.find((each) => each.name === modelName);
      return field ? { place, property: spell(name), target: { owner, field } } : [];
    });
  }
  const ofVariables = sortedEntries(document.variables).flatMap(([id, variable]) =>
    (Object.keys(variableProperties) as (keyof typeof variableProperties)[]).map((property) => ({
      place: placeOfVariable(document, variable),
      property: variableProperties[property],
      target: { variable: id, property },
    })),
  );
  const ofParameters = sortedEntries(document.parameters).map(([id, { name }]) => ({
    place: placeOfParameter(name),
    property: variableProperties.value,
    target: { parameter: id },
  }));
  const connections = [...sortedEntries(document.connections), ...sortedEntries(environment.workspace.connections)];
  const ofConnections = connections.flatMap(([id, connection]) =>
    namesOfConnection(connection).flatMap((names) =>
      pathsOf({ connection: id }, placeOfConnection(connection.name), names),
    ),
  );
  const ofTasks = sortedEntries(document.tasks).flatMap(([id, task]) => {
    const { kind, components } = task;
    const [place, mapping] = [placeOfTask(document, id), mappings.find((each) => each.kind === kind)];
    return [
      ...pathsOf({ task: id }, place, taskExpressions(task, mapping?.expressions)),
      ...pathsOf({ task: id }, `${place}.ForEachEnumerator`, mapping?.enumeratorExpressions),
      ...sortedEntries(components).flatMap(([componentId, component]) =>
        pathsOf(
          { component: componentId },
          place,
          namesOfComponent(component),
          (name) => `[${legalName(component.name)}].[${name}]`,
        ),
      ),
    ];
  });
  const paths = [
    ...ofVariables,
    ...ofParameters,
    ...ofConnections,
    ...pathsOf({ package: true }, '\\Package', packageExpressions),
    ...ofTasks,
  ];
  const aliases = connections.map(
    ([id, each]) => [placeOfConnection(dtsidOf(id, each)).toLowerCase(), placeOfConnection(each.name)] as const,
  );
  return { paths, standIns: standInsOf(document, connections), aliases: new Map(aliases) };
}

export type Resolution =
  | PropertyPath
  /** `harmless` is a property that Millrace lacks and that cannot change a run. `absent` is the thing that would have it. */
  | { readonly miss: 'malformed' | 'harmless' | 'unmodelled' | 'absent' };

/** Letter case counts only where it tells two things apart. */
export function resolvePath({ paths, standIns, aliases }: PropertyPaths, text: string): Resolution {
  const written = parsePropertyPath(text);
  if (!written) return { miss: 'malformed' };
  const wanted = { ...written, place: aliases.get(written.place.toLowerCase()) ?? written.place };
  const exact = paths.filter(({ place }) => place === wanted.place);
  const atPlace =
    exact.length > 0 ? exact : paths.filter(({ place }) => place.toLowerCase() === wanted.place.toLowerCase());
  const found = atPlace.find(({ property }) => property.toLowerCase() === wanted.property.toLowerCase());
  if (found) return found;
  // A component can also be named as a step of the path.
  const [, flow, component] = /^(.+)\\([^\\]+)$/s.exec(wanted.place) ?? [];
  const inFlow = paths.find(
    ({ place, property }) => place === flow && property === `[${component}].[${wanted.property}]`,
  );
  if (inFlow) return inFlow;
  const isStandIn = standIns.some((start) => `${wanted.place}.${wanted.property}`.startsWith(start));
  if (isStandIn || isHarmless(wanted.property)) return { miss: 'harmless' };
  return { miss: atPlace.length > 0 ? 'unmodelled' : 'absent' };
}
