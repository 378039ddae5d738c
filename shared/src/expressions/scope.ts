import { type DataType, type TypeKind, typeKinds } from '../types/index.ts';

export interface NamedColumn {
  readonly id: string;
  readonly name: string;
  /** The component that the column comes from, which tells apart two columns of one name. */
  readonly componentName: string;
}

export interface ScopeColumn extends NamedColumn {
  readonly type: DataType;
}

export interface ScopeVariable {
  /** Qualified: `User::Cutoff`, `$Package::Region`, `System::StartTime`. */
  readonly name: string;
  readonly type: DataType;
}

export interface ExpressionScope {
  readonly columns: readonly ScopeColumn[];
  readonly variables: readonly ScopeVariable[];
}

export const columnsNamed = <Column extends NamedColumn>(
  columns: readonly Column[],
  name: string,
  componentName?: string,
): Column[] =>
  columns.filter((column) => column.name === name && (componentName ?? column.componentName) === column.componentName);

export const unqualified = (name: string): string => name.replace(/^.*?::/, '');

/** A variable may be written without its namespace. A parameter, whose namespace starts with `$`, may not. */
export const isVariableNamed = (qualified: string, written: string): boolean =>
  qualified === written || (!qualified.startsWith('$') && unqualified(qualified) === written);

export const typeKindNamed = (text: string): TypeKind | undefined =>
  typeKinds.find((kind) => kind === text.toUpperCase());
