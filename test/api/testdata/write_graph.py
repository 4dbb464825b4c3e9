"""Writes one graph with awkward ids and classes in the formats of pandas, Arrow and NetworkX."""

import networkx as nx
import numpy as np
import pandas as pd

random = np.random.default_rng(0)
graph = nx.stochastic_block_model([60, 60, 60], 0.01 + 0.07 * np.eye(3), seed=0)
blocks = np.array([graph.nodes[v]["block"] for v in graph])
ids = [["00{}", "={}+1", "Zoë, {}", "#{}"][v % 4].format(v) for v in graph]

nodes = pd.DataFrame({f"word{i}": random.random(len(ids)) < 0.2 + 0.4 * (blocks == i % 3) for i in range(9)})
nodes.insert(0, "id", ids)
nodes["label"] = np.array(["-low", "@high", "mid"])[blocks]
edges = pd.DataFrame([(ids[u], ids[v]) for u, v in graph.edges], columns=["source", "target"])

for name, table in {"nodes": nodes, "edges": edges}.items():
    table.to_parquet(f"{name}.parquet")
    table.to_csv(f"{name}.csv.gz", sep=";", quoting=2)
nodes.astype({"label": "category"}).set_index("id").to_parquet("indexed.parquet", compression="zstd", data_page_version="2.0")

named = nx.Graph()
named.add_nodes_from(nodes.set_index("id").to_dict("index").items())
named.add_edges_from(edges.to_numpy())
nx.write_graphml(named, "graph.graphml")
for attributes in named.nodes.values():
    attributes["class"] = attributes.pop("label")  # NetworkX keeps GML's label for the node's name
nx.write_gml(named, "graph.gml")
