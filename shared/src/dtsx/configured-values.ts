import { type DataType, familyOf } from '../types/index.ts';
import { removeSecrets } from './carry/secrets.ts';
import { orFault } from './report.ts';
import { readValue, variableTypeOf } from './variable-values.ts';
import { dts, find, findAll } from './xml/element.ts';
import { parseXml } from './xml/parse.ts';

/** The entries of a .dtsConfig file. No fault quotes the text, which may hold a password. */
export function parseConfigurationFile(text: string): { path: string; value: string }[] | { fault: string } {
  const root = orFault(() => parseXml(text));
  if ('fault' in root) return { fault: root.fault.message };
  if (root.tag !== 'DTSConfiguration')
    return { fault: 'It is XML, but has no DTSConfiguration. Name a .dtsConfig file.' };
  return findAll(root, 'Configuration').map((xml) => ({
    path: xml.attributes.Path ?? '',
    value: find(xml, 'ConfiguredValue')?.text ?? '',
  }));
}

/** The password that a value is, by the name of what takes it, or that it holds as a connection string or a URL. */
export function passwordIn(name: string, value: string): string | undefined {
  const variable = dts('Variable', { ObjectName: name }, [dts('VariableValue', { DataType: 8 }, value)]);
  return removeSecrets(variable).get(variable);
}

/** SSIS writes true as -1, and a date month first. Any other text is left for a checked conversion. */
export function configuredText(type: DataType, written: string): string {
  const family = familyOf(type);
  if (family === 'text') return written;
  const text = written.trim();
  if (family === 'boolean' && text === '-1') return 'true';
  const isMonthFirst = /^\d\d?\/\d\d?\/\d{4}( \d\d?:\d\d(:\d\d)?( ?[AP]M)?)?$/i.test(text);
  if (!isMonthFirst || (family !== 'timestamp' && family !== 'date')) return text;
  const { value } = readValue(String(variableTypeOf(type).variant), text, 'variant');
  return value?.replace(/ 00:00:00$/, '') ?? text;
}
