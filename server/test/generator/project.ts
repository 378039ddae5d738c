import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Database from 'libsql';
import { onTestFinished } from 'vitest';
import { generateFromFile } from '../../src/generator/generate-from-file.ts';
import { openPackage } from '../../src/sdk/index.ts';

function sqliteAt(path) {
  const use = (work) => {
    const database = new Database(path);
    try {
      return work(database);
    } finally {
      database.close();
    }
  };
  return {
    exec: (sql) => use((database) => void database.exec(sql)),
    rows: (sql) => use((database) => database.prepare(sql).raw().all()),
  };
}

/** A folder with shop.db and warehouse.db, each made by its script, and `out` for the packages. */
export function project(shopSql, warehouseSql) {
  const root = mkdtempSync(join(tmpdir(), 'millrace-generator-'));
  onTestFinished(() => rmSync(root, { recursive: true, force: true }));
  const [file, out] = [join(root, 'tables.json'), join(root, 'out')];
  const [shop, warehouse] = [sqliteAt(join(root, 'shop.db')), sqliteAt(join(root, 'warehouse.db'))];
  if (shopSql) shop.exec(shopSql);
  if (warehouseSql) warehouse.exec(warehouseSql);
  const ends = { source: 'sqlite:shop.db', destination: 'sqlite:warehouse.db' };
  const generateFrom = (content, options = {}) => {
    writeFileSync(file, content);
    return generateFromFile(file, { out, ...options });
  };
  return {
    ...{ root, file, out, shop, warehouse, ends, generateFrom },
    generate: (tables, options = {}) => generateFrom(JSON.stringify({ ...ends, tables }), options),
    /** The text of each file in `out`, by name. */
    files: () =>
      Object.fromEntries(
        (existsSync(out) ? readdirSync(out) : []).map((name) => [name, readFileSync(join(out, name), 'utf8')]),
      ),
    /** Gives the number of rows that it read. */
    async run(name) {
      const { rows } = await (await openPackage(join(out, `${name}.mill.json`))).run();
      return Object.entries(rows).find(([component]) => component.startsWith('Read '))[1];
    },
  };
}
