import { mentionsIn } from './mentions.ts';

const isIdentifier = (name: string): boolean => /^[\p{ID_Start}_$][\p{ID_Continue}$]*$/u.test(name);

/** The script with a variable under its new qualified name. Validation reports the mentions that are left. */
export function renameVariableInScript(script: string, from: string, to: string): string {
  const [[namespace, name], [newNamespace, newName = '']] = [from.split('::'), to.split('::')];
  if (namespace !== newNamespace) return script;
  const mentions = mentionsIn(script, []).filter(
    (each) => each.name === name && each.owner.join('.') === `variables.${namespace}`,
  );
  const quoted = JSON.stringify(newName);
  const key = isIdentifier(newName) ? newName : quoted;
  let text = script;
  for (const { span } of mentions.toReversed()) {
    const [before, written, after] = [text.slice(0, span.from), text.slice(span.from, span.to), text.slice(span.to)];
    const dot = /\.\s*$/.exec(before);
    if (written !== name) text = before + quoted + after;
    // In a pattern, the local variable keeps its name.
    else if (!dot) text = before + (/^\s*:/.test(after) ? key : `${key}: ${name}`) + after;
    else if (isIdentifier(newName)) text = before + newName + after;
    else text = `${before.endsWith('?.') ? before : before.slice(0, dot.index)}[${quoted}]${after}`;
  }
  return text;
}
