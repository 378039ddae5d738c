import {
  type Component,
  dataFlowIds,
  graphOf,
  type Id,
  type PackageDocument,
  type PortRef,
  type Task,
  visibleVariables,
} from '../document/index.ts';
import { analyzeComponent, type ComponentAnalysis } from './analyze-component.ts';
import { checkPackage } from './checks/package.ts';
import { type ColumnSet, noColumns } from './columns.ts';
import type { Surroundings } from './component-view.ts';
import { type Diagnostic, listOf } from './diagnostic.ts';
import { connectionOf, definitionOf, type Environment } from './environment.ts';

export interface Analysis {
  /** By component id, each after those that feed it. */
  readonly components: ReadonlyMap<Id, ComponentAnalysis>;
  /** One for each cause, errors first. */
  readonly diagnostics: readonly Diagnostic[];
}

export interface Remembered {
  /** Compared by identity. */
  readonly dependencies: readonly unknown[];
  readonly analysis: ComponentAnalysis;
}

/** Keeps the earlier column sets that are still right, so that nothing downstream of them is computed again. */
function shareOutputs(analysis: ComponentAnalysis, earlier: ComponentAnalysis | undefined): ComponentAnalysis {
  const outputs = [...analysis.outputs].map(([name, columns]): [string, ColumnSet] => {
    const before = earlier?.outputs.get(name);
    return [name, before && (before === columns || before.equals(columns)) ? before : columns];
  });
  return { ...analysis, outputs: new Map(outputs) };
}

function analyzeOnce(
  surroundings: Surroundings,
  variablesKey: string,
  { memo, answers }: Environment,
): ComponentAnalysis {
  const { id, flowId, component, definition, connection, arriving, attachedOutputs } = surroundings;
  const dependencies = [
    flowId,
    component,
    definition,
    connection,
    variablesKey,
    ...[...arriving].flat(),
    ...attachedOutputs,
  ];
  const earlier = memo.get(id);
  const isCurrent =
    earlier?.dependencies.length === dependencies.length &&
    earlier.dependencies.every((dependency, index) => dependency === dependencies[index]) &&
    earlier.analysis.answer === answers.get(earlier.analysis.questionKey ?? '');
  if (earlier && isCurrent) return earlier.analysis;
  const analysis = shareOutputs(analyzeComponent(surroundings, answers), earlier?.analysis);
  memo.set(id, { dependencies, analysis });
  return analysis;
}

/** `ids` must hold everything upstream of each of its members, in the graph's order. */
function analyzeComponents(
  document: PackageDocument,
  environment: Environment,
  flowId: Id,
  ids: readonly Id[],
): Map<Id, ComponentAnalysis> {
  const flow = document.tasks[flowId] as Task;
  const graph = graphOf(flow);
  const variables = visibleVariables(document, environment.workspace, flowId);
  const variablesKey = JSON.stringify(variables);
  const analyses = new Map<Id, ComponentAnalysis>();
  for (const id of ids) {
    const component = flow.components[id] as Component;
    const arriving = graph
      .pathsAt('input', id)
      .map(({ from, to }): [string, ColumnSet] => [
        to.port,
        analyses.get(from.component)?.outputs.get(from.port) ?? noColumns,
      ]);
    const surroundings: Surroundings = {
      id,
      flowId,
      component,
      definition: definitionOf(environment, component.kind),
      connection:
        component.connection === undefined ? undefined : connectionOf(document, environment, component.connection),
      variables,
      arriving: new Map(arriving),
      attachedOutputs: graph.pathsAt('output', id).map(({ from }) => from.port),
    };
    analyses.set(id, analyzeOnce(surroundings, variablesKey, environment));
  }
  return analyses;
}

/** Folds diagnostics that share a cause into the first, which then names the other components. */
function oneForEachCause(components: ReadonlyMap<Id, ComponentAnalysis>): Diagnostic[] {
  const groups = new Map<unknown, { first: Diagnostic; others: string[] }>();
  for (const { diagnostics, component } of components.values()) {
    for (const diagnostic of diagnostics) {
      const group = groups.get(diagnostic.cause ?? diagnostic);
      if (group) group.others.push(component.name);
      else groups.set(diagnostic.cause ?? diagnostic, { first: diagnostic, others: [] });
    }
  }
  return [...groups.values()].map(({ first, others }) =>
    others.length === 0 ? first : { ...first, message: `${first.message} This also affects ${listOf(others)}.` },
  );
}

/** Derives all that the document does not hold. It never changes the document, nor throws on a user's mistake. */
export function analyze(document: PackageDocument, environment: Environment): Analysis {
  const components = new Map(
    dataFlowIds(document).flatMap((flowId) => {
      const { order } = graphOf(document.tasks[flowId] as Task);
      return [...analyzeComponents(document, environment, flowId, order)];
    }),
  );
  const diagnostics = [...checkPackage(document), ...oneForEachCause(components)];
  const bySeverity = ['error', 'warning'].flatMap((level) => diagnostics.filter(({ severity }) => severity === level));
  return { components, diagnostics: bySeverity };
}

/** The columns that arrive at an input. Only what is upstream of it is analysed. */
export function virtualInputOf(
  document: PackageDocument,
  environment: Environment,
  flowId: Id,
  input: PortRef,
): ColumnSet {
  const graph = graphOf(document.tasks[flowId] as Task);
  const from = graph.pathAt('input', input)?.from;
  if (!from) return noColumns;
  const analyses = analyzeComponents(document, environment, flowId, graph.upstreamFrom(from.component));
  return analyses.get(from.component)?.outputs.get(from.port) ?? noColumns;
}
