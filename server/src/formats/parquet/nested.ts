import { quoteName, quoteText } from '../../engine/sql.ts';

/** Gives the SQL that takes the place of a value. */
type Rewrite = (value: string) => string;

/** A quoted name, a word with any arguments that are not types, or a mark. */
const tokenPattern = /"(?:[^"]|"")*"|(?:STRUCT|MAP)\(|\w+(?:\([^)]*\))?|\[]|\S/g;

const unlessNull = (value: string, sql: string): string => `CASE WHEN ${value} IS NOT NULL THEN ${sql} END`;

/**
 * SQL for a value of one of DuckDB's nested types, with some of its leaves rewritten. `leaves` has a place for each,
 * in depth-first order. Undefined if the type has another number of them.
 */
export function withLeaves(
  value: string,
  native: string,
  leaves: readonly (Rewrite | undefined)[],
): string | undefined {
  const tokens: string[] = native.match(tokenPattern) ?? [];
  let [leafCount, lambdaCount] = [0, 0];

  function listOf(item: Rewrite): Rewrite {
    const name = `item${lambdaCount++}`;
    return (list) => `list_transform(${list}, lambda ${name}: ${item(name)})`;
  }

  function readStruct(): Rewrite {
    const members: Rewrite[] = [];
    do {
      const name = (tokens.shift() ?? '').replace(/^"(.*)"$/s, (_, inner: string) => inner.replaceAll('""', '"'));
      const member = readType();
      members.push((struct) => `${quoteName(name)} := ${member(`struct_extract(${struct}, ${quoteText(name)})`)}`);
    } while (tokens.shift() === ',');
    return (struct) => unlessNull(struct, `struct_pack(${members.map((member) => member(struct)).join(', ')})`);
  }

  function readMap(): Rewrite {
    const [keys, , values] = [listOf(readType()), tokens.shift(), listOf(readType()), tokens.shift()];
    return (map) => `map(${keys(`map_keys(${map})`)}, ${values(`map_values(${map})`)})`;
  }

  function readType(): Rewrite {
    const start = tokens.shift();
    let rewrite = start === 'STRUCT(' ? readStruct() : start === 'MAP(' ? readMap() : (leaves[leafCount++] ?? String);
    // A leaf's type may have more words: TIME WITH TIME ZONE.
    while (![',', ')', undefined].includes(tokens[0])) if (tokens.shift() === '[]') rewrite = listOf(rewrite);
    return rewrite;
  }

  const sql = readType()(value);
  return leafCount === leaves.length ? sql : undefined;
}
