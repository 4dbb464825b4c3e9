"""Recomputes every margin of the results from the exports, and prints how many it compared."""

import json

import numpy as np
import pandas as pd
import torch
from torch_geometric.data import Data
from torch_geometric.nn import SGConv

W = torch.from_numpy(np.load("W.npy"))
model = SGConv(*W.shape, K=2, bias=False).double()
model.lin.weight.data = W.T


def unescape(cell):
    return cell.removeprefix("'")


def margin(x, adjacency, row, label):
    logits = model(x, adjacency.nonzero().T)[row]
    own = torch.arange(len(logits)) == label
    return (logits[own] - logits[~own].max()).item()


def load(name):
    z = np.load(name)
    data = Data(**{key: torch.from_numpy(z[key]) for key in ("x", "edge_index", "y")})
    assert data.validate() and data.is_undirected() and not data.has_self_loops()
    adjacency = torch.zeros(data.num_nodes, data.num_nodes, dtype=torch.bool)
    adjacency[tuple(data.edge_index)] = True
    return z, data.x.double(), adjacency


z, x, adjacency = load("clean.npz")
row_of = {name: row for row, name in enumerate(z["node_ids"])}
original = pd.read_parquet("nodes.parquet")
assert list(z["node_ids"]) == list(original.id) and list(z["class_names"][z["y"]]) == list(original.label)
assert np.array_equal(z["x"], original[list(z["feature_names"])])

results = [json.loads(line) for line in open("results.jsonl", encoding="utf-8")]
compared = 0
for result in results:  # they are cumulative
    row, label = row_of[result["target"]], list(z["class_names"]).index(result["label"])
    assert abs(margin(x, adjacency, row, label) - result["margin_before"]) < 1e-6, result
    for flip in result["flips"]:
        u, adds = row_of[flip["node"]], flip["kind"].startswith("add")
        if "other" in flip:
            v = row_of[flip["other"]]
            adjacency[u, v] = adjacency[v, u] = adds
        else:
            assert z["feature_names"][flip["feature"]] == flip["feature_name"]
            x[u, flip["feature"]] = float(adds)
        assert abs(margin(x, adjacency, row, label) - flip["margin"]) < 1e-6, result
        compared += 1

_, attacked_x, attacked_adjacency = load("attacked.npz")
assert torch.equal(attacked_x, x) and torch.equal(attacked_adjacency, adjacency)

edges = pd.read_csv("attacked.csv", dtype=str).map(unescape).map(row_of.get)
assert sorted(map(sorted, edges.to_numpy().tolist())) == adjacency.triu().nonzero().tolist()
assert np.array_equal(pd.read_csv("attacked.nodes.csv")[list(z["feature_names"])], x)

parquet, csv = pd.read_parquet("results.parquet"), pd.read_csv("results.csv", dtype={"target": str}, float_precision="round_trip")
assert not csv.target.str.startswith("=").any() and not csv.label.str.startswith(("-", "@")).any()
for table in parquet, csv.assign(target=csv.target.map(unescape), flips=csv.flips.map(json.loads)):
    assert list(table.target) == [r["target"] for r in results]
    assert list(table.margin_after) == [r["margin_after"] for r in results]
    assert [[f["margin"] for f in flips] for flips in table.flips] == [[f["margin"] for f in r["flips"]] for r in results]
print(compared)
