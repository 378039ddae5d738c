"""The orders flow on Polars' streaming engine. Usage: python with_polars.py DATA OUT"""

import sys

import polars as pl

data, out = sys.argv[1:]
schema = {
    "order_id": pl.Int64,
    "customer_id": pl.Int32,
    "order_date": pl.Date,
    "sku": pl.String,
    "qty": pl.String,
    "price": pl.Decimal(10, 2),
    "note": pl.String,
}
quantity, name, amount = pl.col("quantity"), pl.col("name"), pl.col("amount")

customers = pl.scan_csv(f"{data}/customers.csv", schema_overrides={"customer_id": pl.Int32})
orders = pl.scan_csv(f"{data}/orders.csv", schema=schema).with_columns(
    quantity=pl.col("qty").cast(pl.Int32, strict=False)
)
priced = (
    orders.filter(quantity.is_not_null())
    .with_columns(
        amount=quantity * pl.col("price"),
        clean_note=pl.col("note").str.strip_chars(" ").str.to_uppercase(),
        order_year=pl.col("order_date").dt.year(),
    )
    .join(customers, on="customer_id", how="left", maintain_order="left")
)
known = priced.filter(name.is_not_null())
totals = known.filter(amount < 5000).group_by("region", "order_year").agg(total=amount.sum(), orders=pl.len())

files = {
    "rejects": orders.filter(quantity.is_null()).select("order_id", "qty"),
    "unmatched": priced.filter(name.is_null()).select("order_id", "customer_id"),
    "large": known.filter(amount >= 5000).select("order_id", "name", "sku", "amount", "clean_note"),
    "summary": totals.sort("region", "order_year"),
}
pl.collect_all([rows.sink_csv(f"{out}/{file}.csv", lazy=True) for file, rows in files.items()], engine="streaming")
