import { withUniqueNames } from './columns.ts';
import type { Session } from './connector.ts';
import type { Driver } from './driver.ts';
import { type LoadedTables, loadRows } from './load-rows.ts';
import { runForEachRow } from './run-for-each-row.ts';
import { Watch } from './watch.ts';

export function sessionOn(driver: Driver): Session {
  const watch = new Watch(driver);
  const loaded: LoadedTables = new Map();
  return {
    listTables: () => watch.run(() => driver.listTables()),
    describe: async (subject) => ({ columns: withUniqueNames(await watch.run(() => driver.describe(subject))) }),
    read(request) {
      const rows = driver.read(request);
      return {
        batches: () => watch.iterate(rows.batches(), request.timeout),
        csv: () => watch.iterate(rows.csv(), request.timeout),
      };
    },
    load: (request) => loadRows(driver, watch, request, loaded),
    runForEachRow: (request) => runForEachRow(driver, watch, request),
    execute: (sql) => watch.run(() => driver.execute(sql)),
    runBatch: (request) => watch.run(() => driver.runBatch(request), request.timeout),
    isInTransaction: () => watch.run(() => driver.isInTransaction()),
    begin() {
      loaded.clear();
      return watch.control('begin');
    },
    commit: () => watch.control('commit'),
    cancel: () => watch.stop('The statement was cancelled.'),
    close: () => driver.close(),
  };
}
