-- The warehouse that the samples load.
CREATE TABLE DimCustomer (
  CustomerID INT NOT NULL PRIMARY KEY,
  FullName VARCHAR(80) NOT NULL,
  Region VARCHAR(20) NOT NULL,
  JoinedOn DATE
);

CREATE TABLE FactOrders (
  OrderID BIGINT NOT NULL PRIMARY KEY,
  OrderDate DATE NOT NULL,
  CustomerName VARCHAR(80),
  Region VARCHAR(20),
  SKU VARCHAR(20) NOT NULL,
  Quantity INT NOT NULL,
  UnitPrice DECIMAL(10, 2) NOT NULL,
  LoadedAt DATETIME NOT NULL DEFAULT CURRENT_TIMESTAMP
);

-- For "Incremental load".
CREATE TABLE load_cutoffs (cutoff DATE NOT NULL);

INSERT INTO load_cutoffs VALUES ('2023-12-31');

CREATE TABLE staged_orders (
  order_id BIGINT NOT NULL PRIMARY KEY,
  order_date DATE NOT NULL,
  sku VARCHAR(20) NOT NULL,
  quantity INT NOT NULL
);

CREATE TABLE order_history (
  order_id BIGINT NOT NULL PRIMARY KEY,
  order_date DATE NOT NULL,
  sku VARCHAR(20) NOT NULL,
  quantity INT NOT NULL
);
