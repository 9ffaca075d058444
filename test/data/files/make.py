"""Writes the files beside this script with pandas, pyarrow, openpyxl and NumPy: `python make.py`."""
import datetime
import os

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

os.chdir(os.path.dirname(os.path.abspath(__file__)))
values = np.array([[1.5, 2, -3], [4, 5.25, 6], [7, 8, 9.125], [10, -11, 12], [0.5, 0, 1]])
names = ["007", "Ελένη", "c", "d", "e"]
frame = pd.DataFrame(values, columns=["x", "y", "z"], index=pd.Index(names, name="name"))
frame["class"] = ["a", "b", "a", None, "b"]
frame["day"] = datetime.datetime(2024, 1, 2)

frame.to_excel("pandas.xlsx")
frame.to_parquet("snappy.parquet", row_group_size=2)
frame.astype({"class": "category", "x": "float32"}).to_parquet("zstd.parquet", compression="zstd")
pd.DataFrame({"id": [2**62 + n for n in range(5)], "vector": list(values), "count": [1, 2, None, 4, 5]}).to_parquet(
    "lists.parquet"
)
pd.DataFrame({"x": np.zeros(1_000_001, "int8")}).to_parquet("long.parquet")
text = pa.DictionaryArray.from_arrays(np.zeros(100_000, "int8"), ["a" * 10_000])
pq.write_table(pa.table({"text": text}), "repeats.parquet")
np.save("float32.npy", values.astype("float32"))
np.save("fortran.npy", np.asfortranarray(values))
np.save("int64.npy", np.arange(4))
np.save("cube.npy", np.zeros((2, 2, 2)))
np.save("complex.npy", np.zeros((2, 2), "complex64"))

book = openpyxl.Workbook()
book.active.title = "Read me"
book.active["A1"] = "The data is on the next sheet."
for title, factor in [("Results", 1), ("Doubled", 2)]:
    sheet = book.create_sheet(title)
    sheet["B2"] = "Trial 7, by sample"
    sheet.merge_cells("B2:E2")
    sheet.append([])
    sheet.append([None, "name", "x", "y", "z"])
    for name, row in zip(names, values * factor, strict=False):
        sheet.append([None, name, row[0], str(row[1]), row[2]])
    sheet.append([None, "Total", *values.sum(axis=0) * factor])
    sheet["B12"] = "Source: our laboratory"
book.save("report.xlsx")

book = openpyxl.Workbook()
book.active.append(["x", "y"])
book.active.append([1, 2])
book.active["XFD1048576"] = 3
book.save("stray-cell.xlsx")

# Three directions, taken in turn, at lengths from 1 to 100.
rng = np.random.default_rng(0)
vectors = (np.tile(rng.normal(size=(3, 16)), (20, 1)) + rng.normal(size=(60, 16)) / 4) * rng.uniform(1, 100, (60, 1))
documents = {"id": range(100, 160), "words": rng.integers(0, 9999, 60), "embedding": list(vectors.astype("float32"))}
pd.DataFrame(documents).to_parquet("embeddings.parquet")
