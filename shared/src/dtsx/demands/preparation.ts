import { analyze, type ComponentView } from '../../analysis/index.ts';
import { type Edge, freeName, graphOf, type Id, type Task } from '../../document/index.ts';
import type { ComponentEditor, Transaction } from '../../editing/index.ts';

/** One data flow while it is being prepared. */
export class Preparation {
  constructor(
    readonly edit: Transaction,
    readonly flowId: Id,
    readonly notes: string[],
  ) {}

  get flow(): Task {
    return this.edit.document.tasks[this.flowId] as Task;
  }

  /** Undefined for a component that is too damaged to be asked anything. */
  viewOf(id: Id): ComponentView | undefined {
    const analysis = analyze(this.edit.document, this.edit.environment).components.get(id);
    return analysis?.status === 'VS_ISCORRUPT' ? undefined : analysis?.view;
  }

  /** What came from SSIS is as SSIS wants it. */
  areImported(...ids: readonly (Id | undefined)[]): boolean {
    return ids.every((id) => this.flow.components[id ?? '']?.foreign !== undefined);
  }

  pathInto(component: Id, port: string): Edge | undefined {
    return graphOf(this.flow).pathAt('input', { component, port });
  }

  insert(kind: string, name: string, pathId: Id): ComponentEditor {
    const taken = Object.values(this.flow.components).map((component) => component.name);
    const component = this.edit.addComponent(this.flowId, kind, { name: freeName(name, taken) });
    this.edit.insertOnPath(pathId, component.id);
    return component;
  }
}
