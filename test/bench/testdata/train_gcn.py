"""Trains a 16-unit GCN for 200 epochs, with validation, in sparse PyTorch on one thread.

Usage: train_gcn.py GRAPH.npz tuned|pruned. The graph is in the layout of PyTorch Geometric.
It prints the CPU seconds of training, without reading the file, and the test accuracy.

tuned:  CSR products with their transposes made once, sparse features kept sparse, and fused Adam.
pruned: also graphsiege's short cuts. Only the rows that the loss depends on are computed, training
        and validation share the first layer, and dense features are propagated once.
"""

import sys
import time
import warnings

import numpy as np
import scipy.sparse as sp
import torch
import torch.nn.functional as F

warnings.simplefilter("ignore")
torch.set_num_threads(1)
torch.manual_seed(0)


class SparseProduct(torch.autograd.Function):
    @staticmethod
    def forward(ctx, matrix, transposed, x):
        ctx.transposed = transposed
        return matrix @ x

    @staticmethod
    def backward(ctx, gradient):
        return None, None, ctx.transposed @ gradient


def times(matrix):
    """Returns the function that multiplies the matrix by a dense one."""
    if not sp.issparse(matrix):
        return torch.from_numpy(matrix).matmul
    both = [torch.sparse_csr_tensor(m.indptr, m.indices, m.data, m.shape) for m in (matrix.tocsr(), matrix.T.tocsr())]
    return lambda x: SparseProduct.apply(*both, x)


def main(path, variant):
    data = np.load(path)
    x, y, n = data["x"].astype(np.float32), torch.from_numpy(data["y"]).long(), len(data["y"])
    x = sp.csr_matrix(x) if (x != 0).mean() < 0.1 else x
    train, validation, test = np.split(np.random.default_rng(0).permutation(n), [n // 10, n // 5])
    edges = data["edge_index"]
    a = sp.csr_matrix((np.ones(edges.shape[1], np.float32), edges), (n, n)) + sp.eye(n, dtype=np.float32)
    w1, w2 = (torch.nn.init.xavier_uniform_(torch.empty(s)) for s in [(x.shape[1], 16), (16, int(y.max()) + 1)])
    b1, b2 = torch.zeros(16), torch.zeros(w2.shape[1])
    weights = [w.requires_grad_() for w in (w1, b1, w2, b2)]
    adam = torch.optim.Adam(weights, lr=0.01, weight_decay=5e-4, fused=True)

    start = time.process_time()
    root = sp.diags(np.asarray(a.sum(1)).ravel() ** -0.5)
    a = (root @ a @ root).tocsr()
    if variant == "tuned":
        features, first = times(x), times(a)
        hidden = lambda: torch.relu(first(features(w1)) + b1)
        second = [lambda h, rows=torch.from_numpy(rows): first(h)[rows] for rows in (train, validation)]
    else:
        near = np.unique(a[np.concatenate([train, validation])].indices)
        features, first = (times(x), times(a[near])) if sp.issparse(x) else (times(a[near] @ x), lambda h: h)
        hidden = lambda: torch.relu(first(features(w1)) + b1)
        second = [times(a[rows][:, near]) for rows in (train, validation)]
    labels, lowest, h = (y[train], y[validation]), np.inf, hidden()
    for _ in range(200):
        adam.zero_grad()
        kept = h * (torch.rand_like(h) < 0.5) * 2  # several times as fast as F.dropout
        F.cross_entropy(torch.addmm(b2, second[0](kept), w2), labels[0]).backward()
        adam.step()
        with torch.set_grad_enabled(variant == "pruned"):
            h = hidden()
        with torch.no_grad():
            loss = F.cross_entropy(torch.addmm(b2, second[1](h), w2), labels[1])
            if loss < lowest:
                lowest, best = loss, [w.clone() for w in weights]
        if variant == "tuned":
            h = hidden()
    seconds = time.process_time() - start

    w1, b1, w2, b2 = (w.numpy() for w in best)
    logits = a @ np.maximum(a @ (x @ w1) + b1, 0) @ w2 + b2
    print(seconds, (logits[test].argmax(1) == y.numpy()[test]).mean())


main(*sys.argv[1:])
