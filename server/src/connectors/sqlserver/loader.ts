import type { Connection } from 'tedious';
import type { Load, Loader } from '../driver.ts';
import { skippedRow } from '../moves.ts';
import { directRoute } from './direct.ts';
import { roundTimes } from './rounding.ts';
import { stagedRoute } from './stage.ts';
import { readHintOf, targetOf } from './target.ts';
import type { Transaction, Write } from './transaction.ts';

const duplicateKeyIgnored = 3604;

/** An index with IGNORE_DUP_KEY drops a row with a mere warning. One from a trigger is about another table. */
const mindingIgnoredKeys =
  (write: Write): Write =>
  (rows) => {
    const send = write(rows);
    return async (connection) => {
      let wasIgnored = false;
      const listen = ({ number, procName }: { number: number; procName: string }): void => {
        wasIgnored ||= number === duplicateKeyIgnored && !procName;
      };
      connection.on('infoMessage', listen);
      await send(connection).finally(() => connection.off('infoMessage', listen));
      if (wasIgnored) throw skippedRow('an index that ignores duplicate keys');
    };
  };

export async function prepareLoad(connection: Connection, transaction: Transaction, load: Load): Promise<Loader> {
  const target = await targetOf(connection, load);
  const { quoted: table, isMemoryOptimized } = target;
  if (isMemoryOptimized) await transaction.forgoSavepoints();
  const isDirect = !load.fireTriggers && !load.columns.some(({ isKey }) => isKey);
  const route = await (isDirect ? directRoute : stagedRoute)(connection, target);
  // A memory-optimized table takes no locks.
  const lock = load.tableLock && !isMemoryOptimized ? [`SELECT TOP 1 1 FROM ${table} WITH (TABLOCKX, HOLDLOCK)`] : [];
  for (const sql of [...lock, ...route.setUp]) await transaction.execute(sql);
  const write = mindingIgnoredKeys(route.prepare);
  const rounded = new Map<string, number>();

  return {
    rounded,
    async store(given) {
      const { rows, counts } = roundTimes(load, given);
      await transaction.write(write, rows, { isLastTry: load.onRejection === 'stop' });
      for (const [column, count] of counts) rounded.set(column, (rounded.get(column) ?? 0) + count);
    },
    empty: () => transaction.execute(`DELETE FROM ${table}${readHintOf(target)}`),
    async finish() {
      for (const sql of route.putBack) await transaction.execute(sql);
    },
  };
}
