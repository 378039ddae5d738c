import { type Select, selectList } from './layers.ts';

const textOrWord = /'[^']*'|\b[a-z]\w*/g;

/** Mints the SQL names of one flow. No two are alike, and none comes from the user. */
export class Names {
  readonly #known = new Set<string>();
  #count = 0;

  mint(stem: string): string {
    return this.adopt(this.mintFunction(stem));
  }

  /** A name that `within` does not take for a column. */
  mintFunction(stem: string): string {
    return `${stem}_${++this.#count}`;
  }

  adopt(name: string): string {
    this.#known.add(name);
    return name;
  }

  has(name: string): boolean {
    return this.#known.has(name);
  }

  /** The names that a piece of SQL reads. */
  within(sql: string): string[] {
    return [...new Set(sql.match(textOrWord))].filter((word) => this.#known.has(word));
  }

  /** A SELECT over another, which computes `outputs`, passes any other name through, and ends with `clauses`. */
  over(from: Select, outputs: ReadonlyMap<string, string>, clauses = ''): Select {
    return (names) => {
      const values = names.map((name) => outputs.get(name) ?? name);
      const list = selectList(names.map((name, index) => `${values[index]} AS ${name}`));
      return `SELECT ${list} FROM (\n${from(this.within([...values, clauses].join(' ')))}) ${clauses}`;
    };
  }
}
