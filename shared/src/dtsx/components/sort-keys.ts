import type { Id, PartSettings } from '../../document/index.ts';
import type { Comparison } from '../../types/index.ts';
import type { ComponentReader } from '../flow/component-reader.ts';
import type { ComponentWriter } from '../flow/component-writer.ts';
import { comparisonFlags, readComparison } from '../flow/properties.ts';
import type { Settings } from '../settings.ts';
import { integerIn, type XmlElement } from '../xml/element.ts';

/** SSIS joins and merges on the order of the inputs. This is an input column's place in it, if among the first `count`. */
export function arrivingKey(reader: ComponentReader, { attributes }: XmlElement, count = Infinity): Settings {
  const origin = reader.package.byRefId.get(attributes.lineageId ?? '')?.attributes;
  const keyPosition = integerIn(origin?.sortKeyPosition) || integerIn(attributes.cachedSortKeyPosition) || 0;
  const comparison = readComparison(integerIn(origin?.comparisonFlags ?? attributes.cachedComparisonFlags));
  return keyPosition !== 0 && Math.abs(keyPosition) <= count ? { keyPosition, comparison } : {};
}

/** From 1, and negative for descending. It is 0 for a column that is no key. */
export const keyPositionOf = ({ properties }: PartSettings): number => Number(properties?.keyPosition ?? 0);

/** Its comparison as SSIS's flags. One that has no flag is refused. */
export function flagsOf(writer: ComponentWriter, { name, properties }: PartSettings & { name: string }): number {
  const comparison = properties?.comparison as Comparison | undefined;
  if (comparison?.ignoreTrailingSpaces)
    writer.refuse(`ignores the trailing spaces of ${name}, which SSIS cannot. Trim it in a Derived Column first.`);
  return comparisonFlags(comparison);
}

/** Tells of an input that does not arrive sorted by the columns that these keys stand for. */
export function checkOrder<Key extends PartSettings>(
  writer: ComponentWriter,
  input: string,
  keys: readonly Key[],
  lineageIdOf: (key: Key) => Id | undefined,
): void {
  const { sortKeys, isComplete } = writer.view.getVirtualInput(input);
  const isSorted = keys.every((key) => {
    const position = keyPositionOf(key);
    const arriving = sortKeys[Math.abs(position) - 1];
    return arriving?.column === lineageIdOf(key) && Boolean(arriving?.descending) === position < 0;
  });
  if (isComplete && !isSorted)
    writer.note(`SSIS needs ${input} of ${writer.component.name} sorted by its keys. Put a Sort before it.`);
}
