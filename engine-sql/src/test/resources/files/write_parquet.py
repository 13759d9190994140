"""Writes large_group.parquet beside it. Run it in this folder."""
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq

ROWS = 600_000
WIDE = Decimal("1234567890123456789012.99")
table = pa.table({
    "id": range(ROWS),
    "word": [f"w{i // 1000}" if i % 1000 else None for i in range(ROWS)],
    "price": pa.array(
        [Decimal(i // 1000 - 1) / 100 if i < 500_000 else WIDE for i in range(ROWS)],
        pa.decimal128(24, 2)),
})
# One row group of many pages. The dictionary of words overflows, so later pages are plain.
pq.write_table(
    table, "large_group.parquet", compression="zstd", use_dictionary=["word"],
    dictionary_pagesize_limit=2000, column_encoding={"id": "DELTA_BINARY_PACKED"})
