import type { Settings } from '../../dtsx/settings.ts';
import { dtsAttribute, find, findAll, type XmlElement } from '../../dtsx/xml/element.ts';

const isUsersCode = (name: string): boolean =>
  /\.(cs|vb)$/i.test(name) && !/Wrapper\.|AssemblyInfo\.|\.Designer\./i.test(name);

/** The files that its author wrote, among the many of a script's project. */
export const scriptSource = (files: readonly { name: string; text: string }[]): string =>
  files.flatMap(({ name, text }) => (isUsersCode(name) ? [text] : [])).join('\n\n');

/** `Microsoft.SendMailTask` and `…SendMailTask.SendMailTask, Microsoft.SqlServer…` are both "Send Mail Task". */
export function titleOf(className: string): string {
  const [type = ''] = className.split(',');
  const name = type.replace(/\.\d+$/, '').replace(/^.*\./s, '');
  return name.replace(/(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, ' ');
}

/** The whole of its element stays in `foreign`, so there is nothing to write. */
export function placeholderProperties(xml: XmlElement, reason?: string): Settings {
  const className = dtsAttribute(find(xml, 'ForEachEnumerator') ?? xml, 'CreationName');
  const files = findAll(xml, 'ObjectData/ScriptProject/ProjectItem');
  const title = titleOf(className || (dtsAttribute(xml, 'ExecutableType') ?? ''));
  return {
    title: title.replace('STOCK:FOREACHLOOP', 'Foreach Loop'),
    reason,
    source: scriptSource(files.map(({ attributes, text }) => ({ name: attributes.Name ?? '', text }))) || undefined,
  };
}
