"""Writes large_group.parquet, small_pages_*.parquet, page_index.parquet and nested.* beside it. Run it in this folder."""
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

# Small pages, and dictionaries that fill up part of the way through a column.
n = range(6000)
pages = pa.table(
    {
        "i": pa.array(n, pa.int32()),
        "s": [None if i % 7 == 0 else f"text {i // 10}" for i in n],
        "m": pa.array([None if i % 5 == 0 else Decimal(i // 20 * 10**20) for i in n], pa.decimal128(30, 0)),
        "b": [None if i % 11 == 0 else i % 3 == 0 for i in n],
        "l": [[i % 2] * (i % 3) for i in n],
    }
)
for version in ("1.0", "2.0"):
    pq.write_table(
        pages,
        f"small_pages_{version[0]}.parquet",
        compression="zstd",
        data_page_version=version,
        data_page_size=300,
        dictionary_pagesize_limit=1500,
        write_batch_size=333,
        write_page_checksum=True,
        use_dictionary=["s", "m"],
        column_encoding={"i": "DELTA_BINARY_PACKED"},
    )

nested = pa.table(
    {
        "l": [[[1, None], [], None], None, []],
        "s": pa.array(
            [{"t": 'a"b', "d": Decimal("1.50")}, {"t": None, "d": None}, None],
            pa.struct([("t", pa.string()), ("d", pa.decimal32(5, 2))]),
        ),
        "m": pa.array([[(1, [0.5]), (2, None)], [], None], pa.map_(pa.int32(), pa.list_(pa.float64()))),
    }
)
pq.write_table(nested, "nested.parquet", store_schema=False)
with pa.ipc.new_stream("nested.arrows", nested.schema) as out:
    out.write_table(nested)

# One row group with a page index. The long text has no bounds.
n = range(40_000)
indexed = pa.table(
    {
        "i": pa.array([None if 8000 <= i < 10_000 else i for i in n], pa.int32()),
        "d": [float("nan") if i == 10 else float(i // 100) for i in n],
        "s": [f"\u00e9{i // 100:03}" for i in n],
        "long": ["x" * 5000 + str(i // 20_000) for i in n],
    }
)
pq.write_table(
    indexed,
    "page_index.parquet",
    compression="zstd",
    use_dictionary=["long"],
    column_encoding={"i": "DELTA_BINARY_PACKED"},
    data_page_size=1,
    write_batch_size=1000,
    write_page_index=True,
)
