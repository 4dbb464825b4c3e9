"""Saves small models for torch_test.go in the folder given, with the logits that PyG gives them.

cases.json says how each file is to be read. The files ours_*.safetensors, which the test has
written there, are loaded into PyG's layers.
"""

import argparse
import collections
import json
import os
import pathlib
import sys

import numpy as np
import safetensors
import safetensors.torch
import torch
import torch.nn.functional as F
import torch_geometric.nn as pyg
from torch import nn
from torch_geometric.nn import GATConv, GCNConv, SAGEConv, SGConv
from torch_geometric.utils import remove_self_loops, to_undirected

os.chdir(sys.argv[1])
torch.manual_seed(1)
NODES, D, C = 40, 6, 3
ACTIVATIONS = dict(relu=F.relu, elu=F.elu, leaky_relu=F.leaky_relu, tanh=torch.tanh, none=lambda x: x)

# The last three nodes are isolated, and the first has no features.
edges = to_undirected(remove_self_loops(torch.randint(NODES - 3, (2, 70)))[0])
features = torch.randn(NODES, D) * (torch.rand(NODES, D) < 0.7)
features[0] = 0
np.savez("graph.npz", edge_index=edges, x=features)
cases = []


class Chain(nn.Module):
    """Applies its layers, and those of its lists, in the order of the keywords."""

    def __init__(self, act="relu", **layers):
        super().__init__()
        self.act, self.steps = act, []
        for name, layer in layers.items():
            self.add_module(name, nn.ModuleList(layer) if isinstance(layer, list) else layer)
            self.steps += layer if isinstance(layer, list) else [layer]

    def forward(self, x, edges):
        for i, layer in enumerate(self.steps):
            x = ACTIVATIONS[self.act](x) if i else x
            x = layer(x) if isinstance(layer, nn.Linear) else layer(x, edges)
        return x


def randomized(model):
    """Returns the model with weights that bfloat16 and float16 hold exactly, and no bias of zeros."""
    for p in model.parameters():
        p.data = torch.randint(-40, 41, p.shape) / 64
    return model


def record(name, model, normalize=False, **fields):
    x = F.normalize(features, p=1) if normalize else features
    cases.append(dict(File=name, Logits=model.eval()(x, edges).tolist(), **fields))


def reads(name, model, change=lambda s: s, assumes="", save=torch.save, **options):
    """Saves a model that must be read."""
    save(change(randomized(model).state_dict()), name)
    record(name, model, options.get("NormalizeFeatures"), Options=options, Assumes=assumes)


def refuses(name, content, error, save=torch.save):
    save(content, name)
    cases.append(dict(File=name, Error=error))


def legacy(content, name, **options):
    torch.save(content, name, _use_new_zipfile_serialization=False, **options)


def safe(state, name):
    safetensors.torch.save_file(dict(state), name)


def everywhere(name, model, **options):
    """Saves a model with PyTorch's record of its modules and their order, and without."""
    reads(name, model, **options)
    reads(name + "_safetensors", model, save=safe, **options)


def refused_everywhere(name, model, error):
    refuses(name, model.state_dict(), error)
    refuses(name + "_safetensors", model.state_dict(), error, safe)


def each(change):
    return lambda state: {k: change(v) for k, v in state.items()}


def gcn(hidden=5, act="relu", **options):
    return Chain(act, conv1=GCNConv(D, hidden, **options), conv2=GCNConv(hidden, C, **options))


def gat(**options):
    return Chain("elu", conv1=GATConv(D, 4, heads=3, **options), conv2=GATConv(12, C, **options))


def plain_gcn(prefix):
    return lambda s: {k.replace("conv", prefix).replace("lin.", ""): v.t() for k, v in s.items()}


def twin_gat(first, second, source="att_src", target="att_dst"):
    return lambda s: {
        k.replace("lin.", lin + ".").replace("att_src", source).replace("att_dst", target): v
        for k, v in s.items()
        for lin in (first, second)
    }


def layers():
    for act in ACTIVATIONS:
        reads("gcn_" + act, gcn(act=act), Activation=act)
    reads("normalized", gcn(), NormalizeFeatures=True)
    everywhere("gcn_no_bias", gcn(bias=False), assumes="GCNConv is assumed")
    everywhere("gcn_square", Chain(conv1=GCNConv(D, D), conv2=GCNConv(D, D)))
    everywhere("deep", Chain(convs=[GCNConv(D, D) for _ in range(11)] + [GCNConv(D, C)]))
    everywhere("names_mislead", Chain(conv2=GCNConv(D, 5), conv1=GCNConv(5, C)))
    everywhere("names_differ", Chain(start=GCNConv(D, 5), middle=SAGEConv(5, 5), end=GATConv(5, C)))
    for hops in 1, 2, 3:
        everywhere(f"sgc_{hops}", SGConv(D, C, K=hops), Hops=hops)
    everywhere("sgc_named", Chain(conv1=SGConv(D, C, K=2)), assumes="2 hops")
    everywhere("sgc_no_bias", Chain(conv1=SGConv(D, C, K=2, bias=False)), assumes="SGConv is assumed")
    everywhere("sgc_twice", Chain(convs=[SGConv(D, 5, K=3, bias=False), SGConv(5, C, K=3, bias=False)]), Hops=3)
    everywhere("sage", Chain(conv1=SAGEConv(D, D), conv2=SAGEConv(D, C)))
    everywhere("sage_spare", Chain(conv1=SAGEConv(D, 5, root_weight=False), conv2=SAGEConv(5, C, bias=False)))
    everywhere("gat", gat(), assumes="elu is assumed")
    everywhere("gat_no_bias", gat(bias=False))
    for name, bias, assumes in ("gat_mean", True, ""), ("gat_mean_no_bias", False, "their mean is assumed"):
        heads = dict(heads=2, concat=False, bias=bias)
        everywhere(name, Chain("elu", conv1=GATConv(D, 4, **heads), conv2=GATConv(4, C, **heads)), assumes=assumes)
    reads("gat_joined_last", GATConv(D, 2, heads=2))
    reads("gat_pyg_2_0", gat(), twin_gat("lin_src", "lin_dst"))
    reads("gat_pyg_1_7", gat(), twin_gat("lin_l", "lin_r", "att_l", "att_r"))
    everywhere("head", Chain(conv1=GCNConv(D, 5), lin=nn.Linear(5, C)))
    everywhere("head_no_bias", Chain(conv1=GCNConv(D, 5), lin=nn.Linear(5, C, bias=False)))
    everywhere("linear_around", Chain(pre=nn.Linear(D, 5), conv=SAGEConv(5, 5), post=nn.Linear(5, C)))
    even = Chain(conv1=GCNConv(D, 5), conv2=GCNConv(5, 5), lin1=nn.Linear(5, 5), lin2=nn.Linear(5, C))
    reads("even", even, assumes="several orders")
    refuses("even_safetensors", even.state_dict(), "several orders", safe)
    reads("wrapped_head", Chain(conv=GCNConv(D, 5), out=Chain(lin=nn.Linear(5, C))))
    everywhere("stock_gcn", pyg.GCN(D, 5, 3, C))
    everywhere("stock_last", pyg.GCN(D, 5, 2, C, jk="last"))
    everywhere("stock_sage", pyg.GraphSAGE(D, 5, 3, C))
    everywhere("stock_gat", pyg.GAT(D, 8, 3, C, heads=2), Activation="relu")
    reads("deeprobust", gcn(hidden=D), plain_gcn("gc"))
    reads("deeprobust_no_bias", gcn(bias=False), plain_gcn("gc"))
    reads("gcn_pyg_1", gcn(hidden=D), plain_gcn("conv"), assumes="before 2.0")
    refuses("plain_square", plain_gcn("step")(gcn(hidden=D).state_dict()), '"step1.weight": neither')


def checkpoint(state):
    p = nn.Parameter(torch.ones(2))
    optimizer = torch.optim.Adam([p])
    p.sum().backward()
    optimizer.step()
    return dict(
        epoch=3, optimizer=optimizer.state_dict(), model_state_dict=state, best=np.float64(0.8), seen={1, 2},
        args=argparse.Namespace(out=pathlib.Path("runs"), device=torch.device("cpu"), dtype=torch.half),
        random=[torch.get_rng_state(), np.random.default_rng(1).bit_generator.state, np.random.get_state()],
        losses=collections.deque([0.5]), split=dict(train=torch.arange(3), mask=torch.ones(2, dtype=torch.bool)),
    )


def one_storage(state):
    flat = torch.cat([v.flatten() for v in state.values()])
    pieces = flat.split([v.numel() for v in state.values()])
    return {k: piece.view(v.shape) for (k, v), piece in zip(state.items(), pieces)}


def on_gpu(content, name):
    legacy(content, name)
    path = pathlib.Path(name)
    cpu, cuda = b"X\x03\0\0\0cpu", b"X\x06\0\0\0cuda:0"
    assert cpu in path.read_bytes()
    path.write_bytes(path.read_bytes().replace(cpu, cuda))


def unsummed(content, name):
    torch.serialization.set_crc32_options(False)
    torch.save(content, name)
    torch.serialization.set_crc32_options(True)


def containers():
    for form, save in dict(zip=torch.save, legacy=legacy, safetensors=safe).items():
        for dtype in torch.float64, torch.float16, torch.bfloat16:
            reads(f"{form}_{dtype}", gcn(), each(lambda v: v.to(dtype)), save=save)
        refuses(form + "_integers", each(torch.Tensor.long)(gcn().state_dict()), "a weight is float16", save)
        refuses(form + "_nan", {**gcn().state_dict(), "conv2.bias": torch.full([C], torch.nan).half()}, '"conv2.bias": it holds NaN', save)
    for form, save in dict(zip=torch.save, legacy=legacy).items():
        reads(form + "_checkpoint", gat(), checkpoint, save=save)
        reads(form + "_protocol_5", gat(), checkpoint, save=lambda c, n: save(c, n, pickle_protocol=5))
        reads(form + "_transposed", gcn(), each(lambda v: v.t().contiguous().t()), save=save)
        reads(form + "_gaps", gat(), each(lambda v: torch.stack([v * 0, v], -1)[..., 1]), save=save)
        reads(form + "_one_storage", gat(), one_storage, save=save)
        reads(form + "_parameters", gcn(), each(nn.Parameter), save=save)
        refuses(form + "_module", GCNConv(D, C), "model.state_dict()", save)
    reads("gpu", gcn(), save=on_gpu)
    reads("unsummed", gcn(), save=unsummed)
    reads("tuple", gcn(), lambda s: (s, 3))
    reads("with_epoch", gcn(), lambda s: {**s, "epoch": 3})
    reads("same_twice", gcn(), lambda s: dict(model=s, best=s))
    reads("beside_module", gcn(), lambda s: dict(model=nn.Linear(2, 2), state_dict=s))
    for prefix in "module.", "_orig_mod.", "module.model.":
        head = Chain(conv=GCNConv(D, 5), lin=nn.Linear(5, C))
        reads(prefix + "pt", head, lambda s: dict(state_dict={prefix + k: v for k, v in s.items()}))
    reads("wrapped", Chain(model=Chain(conv=GCNConv(D, 5), lin=nn.Linear(5, C))))
    refuses("two_models", dict(model=gcn().state_dict(), ema=gcn().state_dict()), 'both "model" and "ema"')
    refuses("script", torch.jit.script(nn.Linear(2, 2)), "TorchScript", torch.jit.save)
    refuses("tensor", torch.ones(3), "model.state_dict()")
    refuses("sparse", each(torch.Tensor.to_sparse)(gcn().state_dict()), "not a dense tensor")
    refuses("negated", each(torch.Tensor._neg_view)(gcn().state_dict()), "not a dense tensor")
    refuses("lazy", GCNConv(-1, C).state_dict(), "not a dense tensor")
    refuses("expanded", {"lin.weight": torch.ones(1).expand(1000, 10**9)}, "claims 1000000000000 entries")


def unsupported():
    for name, (layer, key) in dict(
        batch_norm=(nn.BatchNorm1d(5), ""),
        layer_norm=(nn.LayerNorm(5), "weight"),
        prelu=(nn.PReLU(), "weight"),
        gatv2=(pyg.GATv2Conv(5, 5), "att"),
        gin=(pyg.GINConv(nn.Linear(5, 5)), "eps"),
        graph_conv=(pyg.GraphConv(5, 5), "lin_rel."),
        cheb=(pyg.ChebConv(5, 5, 2, bias=False), "lins.0.weight"),
        tag=(pyg.TAGConv(5, 5), "lins.0.weight"),
        transformer=(pyg.TransformerConv(5, 5), "lin_key."),
        gcn2=(pyg.GCN2Conv(5, 0.1), "weight1"),
        sage_project=(SAGEConv(5, 5, project=True), "lin."),
        gat_edges=(GATConv(5, 5, edge_dim=2), "att_edge"),
        gat_residual=(GATConv(5, 5, residual=True), "res.weight"),
        gat_bipartite=(GATConv((5, 5), 5), "lin_dst.weight"),
    ).items():
        refused_everywhere(name, Chain(conv1=GCNConv(D, 5), conv2=layer, conv3=GCNConv(5, C)), '"conv2.' + key)
    refused_everywhere("mlp", Chain(lin1=nn.Linear(D, 5), lin2=nn.Linear(5, C)), "no graph convolution")
    refused_everywhere("jk_cat", Chain(convs=[GCNConv(D, 5), GCNConv(5, 5)], lin=nn.Linear(10, C)), "one chain")
    refuses("jk_max", pyg.GCN(D, 5, 2, C, jk="max").state_dict(), '"jk"')
    refuses("appnp", Chain(conv=GCNConv(D, C), prop=pyg.APPNP(2, 0.1)).state_dict(), '"prop"')


def load_ours(name):
    """Builds the layers from what the file records, as docs/model-files.md describes it."""
    state = safetensors.torch.load_file(name)
    with safetensors.safe_open(name, "pt") as file:
        described = json.loads(file.metadata()["graphsiege"])
    convs = []
    for i, layer in enumerate(described["layers"]):
        own = {k.split(".", 2)[2]: v for k, v in state.items() if k.startswith(f"convs.{i}.")}
        outputs, inputs = next(v.shape for v in own.values() if v.dim() == 2)
        bias = any(k.endswith("bias") for k in own)
        heads = own["att_src"].shape[1] if "att_src" in own else 1
        convs.append(dict(
            gcn=lambda: GCNConv(inputs, outputs, bias=bias),
            sgc=lambda: SGConv(inputs, outputs, K=layer["hops"], bias=bias),
            sage=lambda: SAGEConv(inputs, outputs, root_weight="lin_r.weight" in own, bias=bias),
            gat=lambda: GATConv(inputs, outputs // heads, heads, concat=not layer.get("average_heads"), bias=bias),
            linear=lambda: nn.Linear(inputs, outputs, bias=bias),
        )[layer["kind"]]())
    model = Chain(described["activation"], convs=convs)
    missing, unexpected = model.load_state_dict(state, strict=False)
    assert not missing and all(k.startswith("graphsiege.") for k in unexpected), (missing, unexpected)
    record(name, model, described.get("normalize_features"))


layers()
containers()
unsupported()
for path in pathlib.Path().glob("ours_*.safetensors"):
    load_ours(path.name)
pathlib.Path("cases.json").write_text(json.dumps(cases))
