import { readFileSync } from 'node:fs';
import { parsePackage } from '@millrace/shared/document';
import { expect, onTestFinished, test } from 'vitest';
import { onEveryDatabase } from '../connectors/targets.ts';
import { RunnablePackage } from './package.ts';

const sample = readFileSync(new URL('../../../examples/Incremental load.mill.json', import.meta.url), 'utf8');

onEveryDatabase((target) => {
  test('the incremental load takes only what is new since its cutoff, and merges it', async () => {
    const sku = `sku ${target.sql.text}(20) NOT NULL`;
    const order = `order_id bigint NOT NULL PRIMARY KEY, order_date date NOT NULL, ${sku}, quantity bigint NOT NULL`;
    const tables = { orders: order, staged_orders: order, order_history: order, load_cutoffs: 'cutoff date NOT NULL' };
    for (const [name, columns] of Object.entries(tables)) {
      await target.execute(`CREATE TABLE ${name} (${columns})`);
      onTestFinished(() => target.execute(`DROP TABLE ${name}`));
    }
    await target.execute(`INSERT INTO load_cutoffs VALUES ('2024-01-01');
      INSERT INTO orders VALUES (1, '2024-01-01', 'OLD', 1), (2, '2024-01-02', 'RYE', 2), (3, '2024-01-03', 'OAT', 3),
        (4, '2024-02-01', 'LATER', 4)`);
    const pack = new RunnablePackage(parsePackage(sample).document);
    for (const [id, name] of [
      ['shop', 'Shop'],
      ['warehouse', 'Warehouse'],
    ])
      pack.connect({ ...target, connection: { ...target.connection, name } }, id);
    const load = async (UpTo) => {
      const { error, variables } = await pack.start({ set: { UpTo } });
      expect(error).toBeUndefined();
      return [variables['User::Staged'], await target.rows({ sql: 'order_history' })];
    };

    const second = ['2', '2024-01-02', 'RYE', '2'];
    expect(await load('2024-01-31')).toEqual(['2', [second, ['3', '2024-01-03', 'OAT', '3']]]);
    await target.execute("UPDATE orders SET quantity = 30, order_date = '2024-02-02' WHERE order_id = 3");
    const merged = [second, ['3', '2024-02-02', 'OAT', '30'], ['4', '2024-02-01', 'LATER', '4']];
    expect(await load('2024-02-29')).toEqual(['2', merged]);
    expect(await load('2024-02-29')).toEqual(['0', merged]);
    expect(await target.rows({ sql: 'load_cutoffs' })).toEqual([['2024-02-02']]);
  });
});
