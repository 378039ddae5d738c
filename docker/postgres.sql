-- The shop that the samples read. All of its data is made up.
CREATE TABLE customers (
  customer_id INT NOT NULL PRIMARY KEY,
  full_name VARCHAR(80) NOT NULL,
  region VARCHAR(20) NOT NULL,
  joined_on DATE NOT NULL
);

CREATE TABLE orders (
  order_id BIGINT NOT NULL PRIMARY KEY,
  customer_id INT NOT NULL,
  order_date DATE NOT NULL,
  sku VARCHAR(20) NOT NULL,
  quantity INT NOT NULL,
  price DECIMAL(10, 2) NOT NULL,
  note VARCHAR(200)
);

CREATE VIEW large_orders AS SELECT * FROM orders WHERE quantity >= 10;

INSERT INTO customers VALUES
  (1, 'Alder Mill Bakery', 'North', '2021-03-14'),
  (2, 'Café Lumière', 'West', '2021-07-02'),
  (3, 'Dunmore Grain Co.', 'North', '2022-01-19'),
  (4, 'Harbour Street Pizza', 'South', '2022-05-30'),
  (5, 'Müller & Söhne', 'East', '2022-09-08'),
  (6, 'O''Neill''s Larder', 'West', '2023-02-11'),
  (7, 'Red Kite Brewing', 'South', '2023-06-23'),
  (8, 'Sakura Noodle House', 'East', '2024-01-05');

INSERT INTO orders
SELECT
  10000 + n,
  1 + (n * n + n / 3) % 8,
  DATE '2024-01-01' + n * 2 / 3,
  'FLOUR-' || (100 + n * 7 % 12),
  1 + n * 5 % 14,
  (499 + n * 7 % 12 * 250) / 100.0,
  CASE n % 9 WHEN 0 THEN 'Leave at the back door' WHEN 4 THEN 'Call before delivery' END
FROM generate_series(1, 500) AS n;

-- The warehouse that the samples load.
CREATE TABLE "DimCustomer" (
  "CustomerID" INT NOT NULL PRIMARY KEY,
  "FullName" VARCHAR(80) NOT NULL,
  "Region" VARCHAR(20) NOT NULL,
  "JoinedOn" DATE
);

CREATE TABLE "FactOrders" (
  "OrderID" BIGINT NOT NULL PRIMARY KEY,
  "OrderDate" DATE NOT NULL,
  "CustomerName" VARCHAR(80),
  "Region" VARCHAR(20),
  "SKU" VARCHAR(20) NOT NULL,
  "Quantity" INT NOT NULL,
  "UnitPrice" DECIMAL(10, 2) NOT NULL,
  "LoadedAt" TIMESTAMP NOT NULL DEFAULT CURRENT_TIMESTAMP
);
