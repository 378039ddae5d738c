import { closeSync, existsSync, mkdirSync, openSync, renameSync, writeFileSync, writeSync } from 'node:fs';
import { join } from 'node:path';

const customerCount = 100_000;
const dayCount = 1500;

/** Xorshift, so that one row count always gives the same bytes. */
function randomIntegers(): (limit: number) => number {
  let state = 2463534242;
  return (limit) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 0) % limit;
  };
}

/** One order in 1,000 has a quantity that is no number, and one in 200 has an unknown customer. */
function* orderLines(rows: number): Generator<string> {
  const below = randomIntegers();
  const days = Array.from({ length: dayCount }, (_, day) => new Date(Date.UTC(2020, 0, 1 + day)).toJSON().slice(0, 10));
  for (let id = 0; id < rows; id++) {
    const qty = id % 1000 === 7 ? 'n/a' : below(20) + 1;
    const price = (below(100_000) / 100).toFixed(2);
    const [customer, day, sku] = [below(customerCount + 500), days[below(dayCount)], below(5000)];
    yield `${id},${customer},${day},SKU-${sku},${qty},${price}, note ${below(2 ** 31).toString(36)} \n`;
  }
}

/** Gives a folder with orders.csv and customers.csv, and makes them unless an earlier run has. */
export function ordersData(parent: string, rows: number): string {
  const folder = join(parent, `orders-${rows}`);
  const [orders, partial] = [join(folder, 'orders.csv'), join(folder, 'orders.partial')];
  if (existsSync(orders)) return folder;

  mkdirSync(folder, { recursive: true });
  const customers = Array.from({ length: customerCount }, (_, id) => `${id},Customer ${id},R${id % 12}\n`);
  writeFileSync(join(folder, 'customers.csv'), `customer_id,name,region\n${customers.join('')}`);
  const file = openSync(partial, 'w');
  let pending = 'order_id,customer_id,order_date,sku,qty,price,note\n';
  for (const line of orderLines(rows)) {
    pending += line;
    if (pending.length < 2 ** 20) continue;
    writeSync(file, pending);
    pending = '';
  }
  writeSync(file, pending);
  closeSync(file);
  renameSync(partial, orders);
  return folder;
}
