"""Writes the files beside it, which hold the readers to what NumPy and SciPy really save."""

import collections
import io
import pathlib
import pickle
import zipfile

import numpy as np
import scipy.sparse as sp

adj = sp.csr_matrix([[0, 1, 0, 0], [1, 0, 2.5, 0], [0, 0, 1, 0], [0, 0, 0, 0]])
attr = sp.csr_matrix([[1, 0, 0], [0, 0.5, -2], [0, 0, 0], [0, 0, 3]])
labels = np.array([10, 2, -1, 2])


def keys(prefix, matrix):
    return {prefix + part: getattr(matrix, part) for part in ("data", "indices", "indptr", "shape")}


np.savez(
    "sparse.npz", **keys("adj_", adj), **keys("attr_", attr),
    labels=labels, idx_train=[1, 0], idx_val=[], idx_test=[3], idx_to_node={0: "pickled"},
)
np.savez_compressed(
    "dense.npz", **keys("adj_", adj), attr_matrix=np.asfortranarray(attr.toarray().astype(">f2")),
    labels=np.array(["zèbre", "ant", "", "ant"], ">U6"), idx_test=[False, False, False, True],
)
np.save("weights.npy", [[1.0, -2.5], [0.1, 4.0], [5.0, 6e-300]])

for folder in "layouts", "matrices", "planetoid":
    pathlib.Path(folder).mkdir(exist_ok=True)

# One graph in every layout.
coo = adj.tocoo()
edge_index = np.array([coo.row, coo.col], np.int64)
for name, arrays in {
    "dotted": dict(**keys("adj_matrix.", adj), **keys("attr_matrix.", attr), labels=labels, attr_names=None),
    "dense": dict(adj=np.asfortranarray(adj.toarray()), features=attr.toarray(), labels=labels),
    "deeprobust_dense": dict(adj_data=adj.toarray(), attr_data=attr.toarray(), labels=labels),
    "pyg": dict(x=attr.toarray(), edge_index=edge_index, edge_weight=coo.data, y=labels[:, None]),
    "edges": dict(node_features=attr.toarray(), edges=edge_index.T, edge_weight=coo.data, node_labels=labels),
    "pickled_csr": dict(adj_matrix=adj, node_attr=sp.csr_array(attr), node_label=labels),
    "pickled_csc": dict(adj_matrix=adj.tocsc(), node_attr=attr.tocsc(), node_label=labels),
    "pickled_coo": dict(adj_matrix=coo, node_attr=sp.coo_array(attr), node_label=labels, node_ids=None),
}.items():
    np.savez_compressed(f"layouts/{name}.npz", **arrays)


def with_old_names(data):
    """Renames the modules to those of NumPy 1 and SciPy 1.7. Protocols 2 and 3 have them as lines."""
    return data.replace(b"numpy._core", b"numpy.core").replace(b"scipy.sparse._", b"scipy.sparse.")


def pickled_npy(matrix, protocol):
    array, file = np.empty((), object), io.BytesIO()
    array[()] = matrix
    np.lib.format.write_array_header_1_0(file, np.lib.format.header_data_from_array_1_0(array))
    data = pickle.dumps(array, protocol)
    return file.getvalue() + (with_old_names(data) if protocol < 4 else data)


old_coo = sp.coo_matrix.__new__(sp.coo_matrix)
old_coo.__dict__.update(_shape=(np.int64(4), np.int32(4)), row=coo.row, col=coo.col, data=coo.data)
for protocol, matrix in {2: adj, 3: old_coo, 5: adj.tocsc()}.items():
    name = f"layouts/protocol{protocol}.npz"
    np.savez_compressed(name, labels=labels)
    with zipfile.ZipFile(name, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("adj_matrix.npy", pickled_npy(matrix, protocol))
        archive.writestr("node_attr.npy", pickled_npy(np.asfortranarray(attr.toarray()), protocol))

for form in "csr", "csc", "coo", "dia":
    sp.save_npz(f"matrices/{form}.npz", adj.asformat(form))
np.savez_compressed("matrices/pickled_lil.npz", adj_matrix=adj.tolil())

# Nodes 0 to 2 are in allx. The test rows are nodes 5 and 3, and node 4 is in neither.
one_hot = np.eye(2, dtype=np.int32)
for suffix, value in {
    "allx": attr[:3], "ally": one_hot[[0, 1, 1]], "y": one_hot[[0]],
    "tx": sp.csr_matrix([[5.0, 0, 0], [0, 3, 0]]), "ty": one_hot[[1, 0]],
    "graph": collections.defaultdict(list, {0: [1, 5], 1: [0], 3: [4], 4: [3], 5: [0]}),
}.items():
    pathlib.Path(f"planetoid/ind.tiny.{suffix}").write_bytes(with_old_names(pickle.dumps(value, 2)))
pathlib.Path("planetoid/ind.tiny.test.index").write_text("5\n3\n")
