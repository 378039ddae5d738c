import { type PackageDocument, type Parameter, qualifiedName } from '../../document/index.ts';
import { exactRange, familyOf, formatType, typeFault } from '../../types/index.ts';
import { type Diagnostic, type Place, Report } from '../diagnostic.ts';

/** It judges plain digits only. What any other text means is for the engine to say. */
function isOutOfRange({ type, value }: Parameter): boolean {
  const [, whole, fraction = ''] = /^([+-]?\d+)(?:\.(\d*))?$/.exec(value?.trim() ?? '') ?? [];
  if (!whole || !['integer', 'decimal'].includes(familyOf(type)) || typeFault(type)) return false;
  const { min, max, scale } = exactRange(type);
  const unscaled = BigInt(whole + fraction.padEnd(scale, '0').slice(0, scale));
  return unscaled < min || unscaled > max;
}

/** Only warnings, since a run may be given another value, or may never read this one. */
export function checkStartingValues({ variables, parameters }: PackageDocument): Diagnostic[] {
  const report = new Report({});
  const check = (name: string, declared: Parameter, at?: Place): void => {
    if (!isOutOfRange(declared)) return;
    const message = `${name} starts with a value outside the range of ${formatType(declared.type)}, so an expression that reads it fails. Change the value or the type.`;
    report.warning('value-out-of-range', message, { at });
  };
  for (const [id, variable] of Object.entries(variables)) {
    if (variable.expression === undefined) check(qualifiedName(variable), variable, { variable: id });
  }
  for (const parameter of Object.values(parameters)) check(`$Package::${parameter.name}`, parameter);
  return report.diagnostics;
}
