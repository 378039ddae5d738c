type Locate = (row: number, exactly: boolean) => Promise<string>;

const rowsPerSource = 2 ** 40;

/** Lets one BIGINT say which source a row came from, and which of its rows it was. */
export class Origins {
  readonly #sources: Locate[] = [];

  /** Gives the SQL of the origin, for rows that start here and have this ordinal. */
  add(ordinal: string, locate: Locate): string {
    return `${ordinal} + ${(this.#sources.push(locate) - 1) * rowsPerSource}`;
  }

  /** "line 12 of orders.csv". Asked `exactly`, a source may take its time to find the line. */
  async locate(origin: string, exactly: boolean): Promise<string | undefined> {
    const number = Number(origin);
    return this.#sources[Math.floor(number / rowsPerSource)]?.(number % rowsPerSource, exactly);
  }
}
