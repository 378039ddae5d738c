import type { Column, ColumnSet } from '../analysis/columns.ts';
import {
  type Id,
  type Input,
  type InputColumn,
  pairByName,
  sameName,
  similarName,
  type UsageType,
} from '../document/index.ts';
import { PortEditor } from './port-editor.ts';
import { dropReferences, expressionUsing, isReferenced, redirectReferences } from './references.ts';
import { refuse } from './refusal.ts';

export class InputEditor extends PortEditor<Input> {
  protected readonly side = 'input';

  /** Every column that arrives from upstream, selected or not. */
  getVirtualInput(): ColumnSet {
    return this.host.virtualInput(this.name);
  }

  selected(lineageId: Id): InputColumn | undefined {
    return this.value.columns.find((column) => column.lineageId === lineageId);
  }

  setUsageType(lineageId: Id, usage: UsageType): void {
    if (usage === 'readWrite') this.require('readWrite');
    if (usage === 'ignored') this.#deselect(lineageId);
    else if (this.selected(lineageId)) this.updatePart(lineageId, (column) => Object.assign(column, { usage }));
    else {
      this.use(lineageId, usage);
      this.host.notify('onInputColumnSelected', this.selected(lineageId)?.name);
      this.host.definition.onInputColumnSelected?.({ ...this.#hookContext(), lineageId });
    }
  }

  /** Selects a column because something is about to refer to it. Unlike `setUsageType`, it fires no hook. */
  use(lineageId: Id, usage: InputColumn['usage'] = 'readOnly'): void {
    if (this.selected(lineageId)) return;
    const { name } = this.#upstreamColumn(lineageId);
    this.update(({ columns }) => columns.push({ lineageId, name, usage }));
  }

  /** Deselects those of the columns that nothing refers to any more, and that have no settings of their own. */
  release(lineageIds: Iterable<Id>): void {
    for (const lineageId of lineageIds) {
      const column = this.selected(lineageId);
      if (column?.usage !== 'readOnly' || column.properties || isReferenced(this.host.read(), this.value, lineageId))
        continue;
      const index = this.columnIndex(lineageId);
      this.update(({ columns }) => columns.splice(index, 1));
    }
  }

  /** One input column can fill several external columns. */
  mapInputColumn(lineageId: Id, externalId: Id): void {
    const external = this.externalColumn(externalId);
    if (external.computed) refuse(`${external.name} is computed by the database, so nothing can be mapped to it.`);
    const replaced = this.mappings[externalId];
    this.use(lineageId);
    this.updateSnapshot(({ mappings }) => Object.assign(mappings, { [externalId]: lineageId }));
    if (replaced) this.release([replaced]);
  }

  override unmap(externalId: Id): void {
    const lineageId = this.mappings[externalId];
    super.unmap(externalId);
    if (lineageId) this.release([lineageId]);
  }

  /** Maps the unmapped external columns by name, except those that the database fills. Returns how many it mapped. */
  autoMap(): number {
    const open = this.externalColumns.filter(
      ({ id, computed, identity }) => !this.mappings[id] && !computed && !identity,
    );
    const pairs = pairByName(open, this.getVirtualInput().columns, similarName);
    for (const [external, column] of pairs) this.mapInputColumn(column.id, external.id);
    return pairs.size;
  }

  /** Makes all that referred to one column, usually a lost one, refer to another. */
  rebind(lineageId: Id, replacementId: Id): void {
    this.columnIndex(lineageId);
    this.#rebindAll(new Map([[lineageId, this.#upstreamColumn(replacementId)]]));
  }

  /** Binds each lost column to the upstream column of its name, where there is one. */
  rebindByName(): void {
    const { columns, byId } = this.getVirtualInput();
    const lost = this.value.columns.filter(({ lineageId }) => !byId.has(lineageId));
    const pairs = lost.length > 0 ? [...pairByName(lost, columns, sameName)] : [];
    if (pairs.length > 0) this.#rebindAll(new Map(pairs.map(([{ lineageId }, column]) => [lineageId, column])));
  }

  protected forgetExternalColumn(id: Id): void {
    this.unmap(id);
  }

  #rebindAll(replacements: ReadonlyMap<Id, Column>): void {
    const rebound = this.value.columns.map((column) => {
      const replacement = replacements.get(column.lineageId);
      return replacement ? { ...column, lineageId: replacement.id, name: replacement.name } : { ...column };
    });
    const oneOfEach = new Map(rebound.map((column) => [column.lineageId, column]));
    if (oneOfEach.size < rebound.length) this.#keepSettingsOfTwins(rebound, oneOfEach);
    this.update((input, component) => {
      input.columns = [...oneOfEach.values()];
      redirectReferences(component, input, new Map([...replacements].map(([id, column]) => [id, column.id])));
    });
  }

  /** Two selections have become one column: it keeps the settings of both. */
  #keepSettingsOfTwins(all: readonly InputColumn[], kept: Map<Id, InputColumn>): void {
    for (const column of all) {
      const twin = kept.get(column.lineageId);
      const usage = column.usage === 'readWrite' ? column.usage : (twin?.usage ?? column.usage);
      kept.set(column.lineageId, { ...column, ...twin, usage });
    }
  }

  #deselect(lineageId: Id): void {
    const column = this.selected(lineageId);
    if (!column) return;
    if (column.expression !== undefined) this.updatePart(lineageId, (part) => delete part.expression);
    const user = expressionUsing(this.host.read(), lineageId);
    if (user !== undefined)
      refuse(`${column.name} is used in the expression of ${user}. Change that expression first.`);
    this.host.notify('onDeletingInputColumn', column.name);
    this.host.definition.onDeletingInputColumn?.({ ...this.#hookContext(), lineageId });
    this.update((input, component) => {
      input.columns = input.columns.filter((other) => other.lineageId !== lineageId);
      dropReferences(component, input, new Set([lineageId]));
    });
  }

  #hookContext(): { component: ReturnType<InputEditor['component']['forHooks']>; input: InputEditor } {
    const component = this.component.forHooks();
    return { component, input: component.input(this.name) };
  }

  #upstreamColumn(lineageId: Id): Column {
    const where = `${this.name} of ${this.component.name}`;
    if (!this.isAttached) refuse(`${where} has no path. Attach one before using its columns.`);
    return this.getVirtualInput().byId.get(lineageId) ?? refuse(`No column ${lineageId} arrives at ${where}.`);
  }
}
