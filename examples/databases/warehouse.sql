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
