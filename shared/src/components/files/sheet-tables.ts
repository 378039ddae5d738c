/** The table that SSIS's Excel driver makes of a sheet: `Sheet1$`, or `'Jan# 2024$'` for "Jan. 2024". */
export function tableOfSheet(sheet: string): string {
  const table = `${sheet.replaceAll('.', '#')}$`;
  return /^[\p{L}_][\p{L}\p{N}_.]*$/u.test(sheet) ? table : `'${table.replaceAll("'", "''")}'`;
}

/** Whether the driver would take `table` for this sheet. It needs no quotes or brackets, and allows both. */
export function isTableOfSheet(table: string, sheet: string): boolean {
  const bare = (name: string): string =>
    name
      .replace(/^\[(.*)\]$/, '$1')
      .replaceAll("'", '')
      .toLowerCase();
  return bare(table) === bare(tableOfSheet(sheet));
}
