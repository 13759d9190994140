"""Writes the compressed Arrow files beside it. Run it in this folder."""
import pyarrow as pa

ROWS = 140_000
table = pa.table({
    "n": [7] * ROWS + [-1, None],
    "word": [""] * ROWS + ["é", None],
    "kind": pa.array(["a"] * ROWS + ["b", None]).dictionary_encode(),
})
options = pa.ipc.IpcWriteOptions(compression="lz4")
with pa.ipc.new_file("lz4.feather", table.schema, options=options) as writer:
    writer.write_table(table, max_chunksize=ROWS)
options = pa.ipc.IpcWriteOptions(compression="zstd")
with pa.ipc.new_stream("zstd.arrows", table.schema, options=options) as writer:
    writer.write_table(table, max_chunksize=ROWS)
