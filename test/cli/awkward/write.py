"""Writes the files of this folder with pyarrow. Run it from here."""

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

ticks = [-1, 0, 1000, None] * 16
table = pa.table(
    {
        "value": [1 / (row + 3.7) for row in range(64)],
        "nanos": pa.array(ticks, pa.timestamp("ns")),
        "micros": pa.array(ticks, pa.timestamp("us")),
        "bytes": [b"\xfe", b"\xff"] * 32,
    }
)

pq.write_table(table, "awkward.parquet", compression="zstd")
with pa.ipc.new_file("awkward.arrow", table.schema, options=pa.ipc.IpcWriteOptions(compression="zstd")) as file:
    file.write_table(table)

runs = pa.table({"runs": pc.run_end_encode(pa.array([1.5, 1.5]))})
with pa.ipc.new_file("run-ends.arrow", runs.schema) as file:
    file.write_table(runs)
