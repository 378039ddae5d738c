import {
  legalName,
  type PackageDocument,
  parsePropertyPath,
  placeOfConnection,
  placeOfParameter,
  placeOfTask,
  placeOfVariable,
  spelled,
} from '../document/index.ts';

/** Each way in which a property path can begin, under a key that no rename or move changes. */
function beginningsIn(document: PackageDocument): Map<string, string> {
  const found = new Map<string, string>();
  const add = (key: string, place: string, within = ''): void => void found.set(key, `${place}.Properties[${within}`);
  for (const [id, { name }] of Object.entries(document.connections)) add(`connection ${id}`, placeOfConnection(name));
  for (const [id, { name }] of Object.entries(document.parameters)) add(`parameter ${id}`, placeOfParameter(name));
  for (const [id, each] of Object.entries(document.variables)) add(`variable ${id}`, placeOfVariable(document, each));
  for (const [id, { components }] of Object.entries(document.tasks)) {
    const place = placeOfTask(document, id);
    // A component's longer beginning must be tried before that of its data flow.
    for (const [componentId, { name }] of Object.entries(components)) {
      add(`component ${componentId}`, place, `[${legalName(name)}].`);
      add(`component as a step ${componentId}`, `${place}\\${legalName(name)}`);
    }
    add(`task ${id}`, place);
    add(`enumerator ${id}`, `${place}.ForEachEnumerator`);
  }
  return found;
}

function followed(target: string, before: Map<string, string>, after: Map<string, string>): string {
  const parsed = parsePropertyPath(target);
  if (!parsed) return target;
  const path = spelled(parsed);
  const matches = [...before].filter(([, beginning]) => path.toLowerCase().startsWith(beginning.toLowerCase()));
  const [key = '', was = ''] = matches.find(([, beginning]) => path.startsWith(beginning)) ?? matches[0] ?? [];
  const now = after.get(key) ?? was;
  return now === was ? target : now + path.slice(was.length);
}

/** The edited package, with its configurations still setting whatever the edit has renamed or moved. */
export function withTargetsFollowed(before: PackageDocument, edited: PackageDocument): PackageDocument {
  const { configurations } = edited;
  if (configurations !== before.configurations || !configurations?.some(({ target }) => target)) return edited;
  const [was, now] = [beginningsIn(before), beginningsIn(edited)];
  const updated = configurations.map((each) => {
    const target = each.target && followed(each.target, was, now);
    return target === each.target ? each : { ...each, target };
  });
  return updated.every((each, index) => each === configurations[index])
    ? edited
    : { ...edited, configurations: updated };
}
