import type { Column, ComponentView } from '../../analysis/index.ts';
import { setKey, keysOf as sortKeysOf } from '../../components/transforms/common/keys.ts';
import type { Pair } from '../../components/transforms/common/matching.ts';
import { configure } from '../../components/transforms/common/settings.ts';
import { type LookupView, keysOf as lookupKeysOf } from '../../components/transforms/lookup/settings.ts';
import { comparedColumns, type DimensionView } from '../../components/transforms/slowly-changing-dimension/settings.ts';
import { unpivotedColumns } from '../../components/transforms/unpivot/settings.ts';
import type { Id } from '../../document/index.ts';
import type { ComponentEditor } from '../../editing/index.ts';
import { commonType, type DataType, dt, familyOf, sameType, textWidth } from '../../types/index.ts';
import { longestText } from '../data-types.ts';

/** A column that SSIS would accept only as a converted copy. */
interface Conversion {
  readonly column: Column;
  readonly type: DataType;
  /** Makes the component use the copy. */
  use(component: ComponentEditor, copy: Id): void;
}

type Rule = (view: ComponentView, input: string) => Conversion[];

const isText = (type: DataType): boolean => familyOf(type) === 'text';

/** The same text in the target's encoding. It keeps its length, so that a truncation is still the target's to handle. */
function recoded(from: DataType, { codePage }: DataType): DataType {
  if (from.codePage === codePage) return from;
  const isLong = from.kind === 'DT_TEXT' || from.kind === 'DT_NTEXT';
  const length = Math.min(textWidth(from), longestText);
  if (codePage === undefined) return isLong || textWidth(from) > length ? dt('DT_NTEXT') : dt('DT_WSTR', length);
  return isLong
    ? dt('DT_TEXT', codePage)
    : dt('DT_STR', Math.min(codePage === 65001 ? 3 * length : length, 8000), codePage);
}

/** Text need only agree in its encoding. Any other type must be the very same. */
const comparable = (from: DataType, to: DataType): DataType => (isText(from) && isText(to) ? recoded(from, to) : to);

/** An input column can fill one external column, and `accepted` says in which type. */
const mapped =
  (accepted: (from: DataType, to: DataType) => DataType): Rule =>
  (view, input) => {
    const taken = new Set<Id>();
    return view.mappingsOf(view.input(input)).flatMap(({ lineageId, external }): Conversion[] => {
      const column = view.getVirtualInput(input).byId.get(lineageId);
      if (!column) return [];
      const type = accepted(column.type, external.type);
      if (sameType(type, column.type) && !taken.has(lineageId)) {
        taken.add(lineageId);
        return [];
      }
      return [{ column, type, use: (component, copy) => component.input(input).mapInputColumn(copy, external.id) }];
    });
  };

/** A column is passed on in its own type. Union All alone lets shorter text into a longer column. */
const passedOn: Rule = (view, input) =>
  view.output('Output').columns.flatMap(({ id, sources }): Conversion[] => {
    const column = view.getVirtualInput(input).byId.get(sources?.[input] ?? '');
    const type = view.outputColumns('Output').byId.get(id)?.type;
    if (!column || !type || sameType(column.type, type)) return [];
    const widens = isText(type) && column.type.kind === type.kind && column.type.codePage === type.codePage;
    if (view.component.kind === 'unionAll' && widens && textWidth(column.type) < textWidth(type)) return [];
    return [{ column, type, use: (component, copy) => component.output('Output').setSource(id, input, copy) }];
  });

const joinKeys: Rule = (view, input) => {
  const other = input === 'Left' ? 'Right' : 'Left';
  return sortKeysOf(view.input(input)).flatMap((key): Conversion[] => {
    const partnerKey = sortKeysOf(view.input(other)).find(({ position }) => position === key.position);
    const column = view.getVirtualInput(input).byId.get(key.column);
    const partner = view.getVirtualInput(other).byId.get(partnerKey?.column ?? '');
    const type = column && partner && commonType(column.type, partner.type);
    if (!column || !type || sameType(column.type, type)) return [];
    const use = (component: ComponentEditor, copy: Id): void => {
      configure(component.input(input), key.column, { keyPosition: undefined, comparison: undefined });
      setKey(component.input(input), key.position, { ...key, column: copy });
    };
    return [{ column, type, use }];
  });
};

const compared = (pairs: readonly Pair[]): Conversion[] =>
  pairs.flatMap(({ column, external, selection }): Conversion[] => {
    const type = external && comparable(column.type, external.type);
    if (!type || sameType(type, column.type) || selection.usage === 'readWrite') return [];
    return [{ column, type, use: (component, copy) => component.input('Input').rebind(column.id, copy) }];
  });

const unpivoted: Rule = (view) =>
  unpivotedColumns(view).flatMap(({ column, destination, keyValue }): Conversion[] => {
    const type = view.outputColumns('Output').byId.get(destination)?.type;
    if (!type || sameType(type, column.type)) return [];
    const use = (component: ComponentEditor, copy: Id): void => {
      configure(component.input('Input'), column.id, { pivotKeyValue: keyValue });
      component.input('Input').rebind(column.id, copy);
    };
    return [{ column, type, use }];
  });

const intoProvider = mapped((from, to) => (isText(from) && isText(to) ? recoded(from, to) : from));

const rules: Readonly<Record<string, readonly Rule[]>> = {
  databaseDestination: [intoProvider],
  sqlCommand: [intoProvider],
  flatFileDestination: [intoProvider],
  excelDestination: [mapped((from) => (isText(from) ? recoded(from, dt('DT_WSTR')) : from))],
  cacheTransform: [mapped((_, to) => to)],
  lookup: [(view) => compared(lookupKeysOf(view as ComponentView<unknown> as LookupView))],
  slowlyChangingDimension: [(view) => compared(comparedColumns(view as ComponentView<unknown> as DimensionView))],
  sort: [passedOn],
  copyColumn: [passedOn],
  unionAll: [passedOn],
  merge: [passedOn],
  mergeJoin: [passedOn, joinKeys],
  unpivot: [passedOn, unpivoted],
};

export const conversionsAt = (view: ComponentView, input: string): Conversion[] =>
  (rules[view.component.kind] ?? []).flatMap((rule) => rule(view, input));
