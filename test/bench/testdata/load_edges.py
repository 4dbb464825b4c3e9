"""Prints the seconds that pandas and SciPy take to make a symmetric CSR matrix of an edge list,
and its edges. Starting Python and importing them do not count.

Usage: load_edges.py FILE c|pyarrow
"""

import sys
import time

import numpy as np
import pandas as pd
import pyarrow.csv  # noqa: F401
import scipy.sparse as sp

path, engine = sys.argv[1:]
start = time.perf_counter()
table = pd.read_csv(path, engine=engine)
if pd.api.types.is_integer_dtype(table.source):
    u, v = table.source.to_numpy(np.int32), table.target.to_numpy(np.int32)
else:
    u, v = pd.factorize(pd.concat([table.source, table.target]))[0].astype(np.int32).reshape(2, -1)
nodes = max(u.max(), v.max()) + 1
one_way = sp.csr_matrix((np.ones(len(u), bool), (u, v)), shape=(nodes, nodes))
both_ways = one_way + one_way.T
print(time.perf_counter() - start, both_ways.nnz // 2)
