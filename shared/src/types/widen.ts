import { type DataType, dt, familyOf, typeFault, unboundedText } from './data-type.ts';
import { fit } from './fit.ts';
import { exactRange, fractionDigits, textWidth, totalDigits } from './limits.ts';

function widerCandidates(a: DataType, b: DataType): DataType[] {
  const families = [familyOf(a), familyOf(b)];
  if (families.every((family) => family === 'text')) {
    return [dt('DT_WSTR', Math.max(textWidth(a), textWidth(b))), unboundedText];
  }
  if (families.every((family) => family === 'integer' || family === 'decimal')) {
    const scale = Math.max(exactRange(a).scale, exactRange(b).scale);
    const wholeDigits = Math.max(...[a, b].map((type) => totalDigits(type) - exactRange(type).scale));
    return [dt('DT_I2'), dt('DT_I4'), dt('DT_I8'), dt('DT_NUMERIC', wholeDigits + scale, scale)];
  }
  const digits = Math.max(fractionDigits(a), fractionDigits(b));
  return [dt('DT_R8'), dt('DT_DBTIMESTAMP2', digits), dt('DT_DBTIMESTAMPOFFSET', digits)];
}

/** The narrowest type that holds every value of both, if there is one. Nothing is turned into text to get there. */
export function commonType(a: DataType, b: DataType): DataType | undefined {
  if ((familyOf(a) === 'text') !== (familyOf(b) === 'text')) return undefined;
  return [a, b, ...widerCandidates(a, b)].find(
    (type) => !typeFault(type) && fit(a, type).level === 'safe' && fit(b, type).level === 'safe',
  );
}
