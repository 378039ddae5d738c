-- For "Nightly load".
CREATE TABLE sales (
  sale_id INT NOT NULL PRIMARY KEY,
  sold_on DATE NOT NULL,
  shop VARCHAR(50) NOT NULL,
  amount DECIMAL(18, 2) NOT NULL
);

CREATE TABLE loaded_files (path VARCHAR(400) NOT NULL);

CREATE TABLE load_errors (path VARCHAR(400) NOT NULL, task VARCHAR(255) NOT NULL, reason TEXT NOT NULL);

CREATE TABLE daily_totals (sold_on DATE NOT NULL PRIMARY KEY, amount DECIMAL(18, 2) NOT NULL);
