"""Graphs, as networkx, Gephi and PyTorch Geometric save them."""

import itertools
from collections.abc import Sequence
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import torch
from catalogue import Array, Catalogue, Edge, write_json
from torch_geometric.nn import GATConv


def gat_attention(edges: Sequence[Edge], nodes: int, heads: int) -> tuple[Array, Array]:
    """The `edge_index` [2, E] and `alpha` [E, heads] that GATConv returns, self-loops added."""
    with torch.no_grad():
        _, (edge_index, alpha) = GATConv(4, 2, heads=heads).eval()(
            torch.randn(nodes, 4), torch.tensor(edges).t(), return_attention_weights=True
        )
    return edge_index.numpy(), alpha.numpy()


def networkx_graphs(out: Catalogue) -> None:
    club = nx.karate_club_graph()
    nx.write_edgelist(club, out.graph("karate_attributes.edgelist", club.edges, directed=None))
    nx.write_graphml(club, out.graph("karate.graphml", club.edges, directed=False))

    families = nx.florentine_families_graph()
    nx.write_edgelist(families, out.graph("default.edgelist", families.edges, directed=None))

    bull = nx.bull_graph()
    nx.write_edgelist(bull, out.graph("no_data.edgelist", bull.edges, directed=None), data=False)
    path = out.graph("node_link_links.json", bull.edges, directed=False)
    write_json(path, nx.node_link_data(bull, edges="links"))

    cities = nx.Graph()
    for index, pair in enumerate(itertools.pairwise(["Zürich", "東京", "القاهرة", "Łódź", "Київ"])):
        cities.add_edge(*pair, weight=0.25 + index)
    cities.add_edge("Zürich", "Łódź", weight=1e-05)
    nx.write_weighted_edgelist(cities, out.graph("weighted.edgelist", cities.edges, directed=None))

    cities.add_edge("東京", "São Paulo", weight=2.0)
    cities.add_node("Nuuk")
    nx.write_gml(cities, out.graph("isolated.gml", cities.edges, directed=False, isolated=1))
    nx.write_gexf(cities, out.graph("isolated.gexf", cities.edges, directed=False, isolated=1))

    mail = nx.DiGraph([("Zoë", "李雷"), ("李雷", "Zoë"), ("李雷", "R&D <team>"), ("Ana María", "Zoë")])
    mail.add_edge("Ana María", "Ana María")
    mail.add_node("nobody")

    def directed(name: str) -> Path:
        return out.graph(name, mail.edges, directed=True, isolated=1)

    nx.write_graphml(mail, directed("directed.graphml"))
    nx.write_gml(mail, directed("directed.gml"))
    nx.write_gexf(mail, directed("directed.gexf"))
    write_json(directed("node_link_edges.json"), nx.node_link_data(mail, edges="edges"))
    # The matrix is not symmetric, which says that it is directed: from row to column.
    nx.to_pandas_adjacency(mail, dtype=int).to_csv(directed("adjacency_directed.csv"))

    both_ways = families.to_directed().edges
    path = out.graph("adjacency_symmetric.csv", both_ways, directed=None)
    nx.to_pandas_adjacency(families).to_csv(path)


def edge_tables(out: Catalogue) -> None:
    edges: list[Edge] = [("Smith, J.", "Müller"), ("Müller", "王"), ("王", "O'Neil"), ("Ng", "王")]
    frame = pd.DataFrame(edges, columns=["Source", "Target"]).assign(Weight=[3, 0.5, 1, 2.25])
    frame.to_csv(out.graph("gephi.csv", edges, directed=None), index=False)

    edges = [(0, 1), (1, 0), (1, 2), (3, 2), (3, 4)]
    frame = pd.DataFrame(edges, columns=["Source", "Target"])
    frame = frame.assign(Type="Directed", Id=range(10, 15), Label="", Weight=[1, 2, 1, 4, 1])
    frame.to_csv(out.graph("gephi_with_type.csv", edges, directed=True), index=False)

    edges = [("a", "b"), ("b", "c"), ("a", "b"), ("c", "d"), ("b", "c"), ("d", "e"), ("a", "b")]
    path = out.graph("duplicates.edgelist", edges, directed=None)
    nx.write_edgelist(nx.MultiDiGraph(edges), path, data=False)

    # The ids have gaps: there are 6 nodes, not 8,276.
    edges = [(3, 28), (3, 30), (28, 3), (30, 1412), (611, 30), (1412, 8275), (8275, 611)]
    np.savetxt(
        out.graph("snap.txt", edges, directed=True),
        np.array(edges),
        fmt="%d",
        delimiter="\t",
        header="Directed graph: snap.txt\nWho cites whom\nNodes: 6 Edges: 7\nFromNodeId\tToNodeId",
    )


def pyg_graphs(out: Catalogue) -> None:
    """Row 0 of an `edge_index` holds sources and row 1 targets."""
    edges: list[Edge] = [(0, 1), (0, 2), (1, 2), (2, 0), (3, 2), (3, 1)]
    edge_index = torch.tensor(edges).t().contiguous()
    np.save(out.graph("edge_index.npy", edges, directed=True), edge_index.numpy())

    # Undirected by PyG's custom of listing both directions. Without `contiguous`, the transpose
    # is saved in Fortran order.
    both_ways = list(nx.house_graph().to_directed().edges)
    path = out.graph("edge_index_both_ways.npy", both_ways, directed=None)
    np.save(path, torch.tensor(both_ways).t().numpy())

    # Node 4 has no edge until GATConv gives it a self-loop.
    with_loops, alpha = gat_attention(edges, nodes=5, heads=3)
    path = out.graph("gat_attention.npz", edges + [(n, n) for n in range(5)], directed=True)
    np.savez(path, edge_index=with_loops, alpha=alpha)


def write_graphs(out: Catalogue) -> None:
    networkx_graphs(out)
    edge_tables(out)
    pyg_graphs(out)
