IF DB_ID('sample') IS NULL CREATE DATABASE sample;
GO
USE sample;
GO
-- Runs at every start, and does nothing once the sample is there.
IF OBJECT_ID('FactOrders') IS NOT NULL SET NOEXEC ON;
GO

-- The shop that the samples read. All of its data is made up.
CREATE TABLE customers (
  customer_id INT NOT NULL PRIMARY KEY,
  full_name NVARCHAR(80) NOT NULL,
  region NVARCHAR(20) NOT NULL,
  joined_on DATE NOT NULL
);

CREATE TABLE orders (
  order_id BIGINT NOT NULL PRIMARY KEY,
  customer_id INT NOT NULL,
  order_date DATE NOT NULL,
  sku NVARCHAR(20) NOT NULL,
  quantity INT NOT NULL,
  price DECIMAL(10, 2) NOT NULL,
  note NVARCHAR(200)
);
GO

CREATE VIEW large_orders AS SELECT * FROM orders WHERE quantity >= 10;
GO

INSERT INTO customers VALUES
  (1, 'Alder Mill Bakery', 'North', '2021-03-14'),
  (2, N'Café Lumière', 'West', '2021-07-02'),
  (3, 'Dunmore Grain Co.', 'North', '2022-01-19'),
  (4, 'Harbour Street Pizza', 'South', '2022-05-30'),
  (5, N'Müller & Söhne', 'East', '2022-09-08'),
  (6, 'O''Neill''s Larder', 'West', '2023-02-11'),
  (7, 'Red Kite Brewing', 'South', '2023-06-23'),
  (8, 'Sakura Noodle House', 'East', '2024-01-05');

WITH numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 500)
INSERT INTO orders
SELECT
  10000 + n,
  1 + (n * n + n / 3) % 8,
  DATEADD(day, n * 2 / 3, CAST('2024-01-01' AS date)),
  CONCAT('FLOUR-', 100 + n * 7 % 12),
  1 + n * 5 % 14,
  (499 + n * 7 % 12 * 250) / 100.0,
  CASE n % 9 WHEN 0 THEN 'Leave at the back door' WHEN 4 THEN 'Call before delivery' END
FROM numbers
OPTION (MAXRECURSION 500);

-- The warehouse that the samples load.
CREATE TABLE DimCustomer (
  CustomerID INT NOT NULL PRIMARY KEY,
  FullName NVARCHAR(80) NOT NULL,
  Region NVARCHAR(20) NOT NULL,
  JoinedOn DATE
);

CREATE TABLE FactOrders (
  OrderID BIGINT NOT NULL PRIMARY KEY,
  OrderDate DATE NOT NULL,
  CustomerName NVARCHAR(80),
  Region NVARCHAR(20),
  SKU NVARCHAR(20) NOT NULL,
  Quantity INT NOT NULL,
  UnitPrice DECIMAL(10, 2) NOT NULL,
  LoadedAt DATETIME2(6) NOT NULL DEFAULT CURRENT_TIMESTAMP
);
GO
