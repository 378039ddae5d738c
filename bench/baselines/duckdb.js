// The floor: the orders flow in hand-written SQL, with no length checks and no row counts.
// Usage: node duckdb.js DATA OUT
import { DuckDBInstance } from '@duckdb/node-api';

const [data, out] = process.argv.slice(2).map((path) => path.replaceAll("'", "''"));
const connection = await (await DuckDBInstance.create()).connect();
await connection.run(`
  CREATE TABLE customers AS
    FROM read_csv('${data}/customers.csv', header = true, auto_detect = false,
      columns = {customer_id: 'INT', name: 'VARCHAR', region: 'VARCHAR'});

  CREATE TABLE orders AS
    SELECT *, TRY_CAST(qty AS INT) AS quantity
    FROM read_csv('${data}/orders.csv', header = true, auto_detect = false,
      columns = {order_id: 'BIGINT', customer_id: 'INT', order_date: 'DATE', sku: 'VARCHAR', qty: 'VARCHAR',
        price: 'DECIMAL(10,2)', note: 'VARCHAR'});

  CREATE VIEW priced AS
    SELECT orders.rowid AS ordinal, orders.*, CAST(quantity * price AS DECIMAL(18,2)) AS amount, name, region
    FROM orders LEFT JOIN customers USING (customer_id) WHERE quantity IS NOT NULL;

  COPY (SELECT order_id, qty FROM orders WHERE quantity IS NULL) TO '${out}/rejects.csv';

  COPY (SELECT order_id, customer_id FROM priced WHERE name IS NULL ORDER BY ordinal) TO '${out}/unmatched.csv';

  COPY (SELECT order_id, name, sku, amount, upper(trim(note)) AS clean_note
    FROM priced WHERE name IS NOT NULL AND amount >= 5000 ORDER BY ordinal) TO '${out}/large.csv';

  COPY (SELECT region, year(order_date) AS order_year, sum(amount) AS total, count(*) AS orders
    FROM priced WHERE name IS NOT NULL AND amount < 5000 GROUP BY ALL ORDER BY region, order_year)
    TO '${out}/summary.csv';
`);
