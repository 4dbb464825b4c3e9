"""Writes the files beside it, which hold the readers to what NumPy and SciPy really save."""

import numpy as np
import scipy.sparse as sp

adj = sp.csr_matrix([[0, 1, 0, 0], [1, 0, 2.5, 0], [0, 0, 1, 0], [0, 0, 0, 0]])
attr = sp.csr_matrix([[1, 0, 0], [0, 0.5, -2], [0, 0, 0], [0, 0, 3]])


def keys(prefix, matrix):
    return {f"{prefix}_{part}": getattr(matrix, part) for part in ("data", "indices", "indptr", "shape")}


np.savez(
    "sparse.npz", **keys("adj", adj), **keys("attr", attr),
    labels=[10, 2, -1, 2], idx_train=[1, 0], idx_val=[], idx_test=[3], idx_to_node={0: "pickled"},
)
np.savez_compressed(
    "dense.npz", **keys("adj", adj), attr_matrix=np.asfortranarray(attr.toarray().astype(">f2")),
    labels=np.array(["zèbre", "ant", "", "ant"], ">U6"), idx_test=[False, False, False, True],
)
np.savez("pickled.npz", **keys("adj", adj), attr_matrix=attr)
np.save("weights.npy", [[1.0, -2.5], [0.1, 4.0], [5.0, 6e-300]])
