"""Save a few known maps and graphs in each of the ways that people's tools do.

Usage: python tools/inputs/habits.py

Each file goes into tests/inputs/habits.json exactly as it was written, beside the whole of what it holds.
"""

import base64
import io
import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
import scipy.io
import scipy.sparse
from catalogue import Array

SEED = 1409
Entry = dict[str, Any]


@dataclass
class Map:
    name: str
    values: Array
    queries: list[str]
    keys: list[str]


def bytes_written(write: Callable[[io.BytesIO], object]) -> bytes:
    """The bytes that a function writes to a file."""
    file = io.BytesIO()
    write(file)
    return file.getvalue()


def content_fields(content: str | bytes) -> Entry:
    """A file's content as JSON fields: its text if it is UTF-8, and otherwise base64."""
    try:
        return {"text": content if isinstance(content, str) else content.decode()}
    except UnicodeDecodeError:
        assert isinstance(content, bytes)
        return {"base64": base64.b64encode(content).decode()}


def known_maps(rng: np.random.Generator) -> Iterator[Map]:
    def softmax(scores: Array) -> Array:
        weights: Array = np.exp(scores) / np.exp(scores).sum(axis=-1, keepdims=True)
        return weights.round(4)

    words = ["from", "the", "sum", "to", "the", "total"]
    for size in (2, 3, 6):
        yield Map(f"{size} tokens", softmax(rng.normal(size=(size, size))), words[:size], words[:size])
    digits = ["7", "+", "12", "="]
    yield Map("arithmetic", softmax(rng.normal(size=(4, 4))), digits, digits)
    letters = list("uvij")
    future = np.triu(np.full((4, 4), -np.inf), 1)
    yield Map("causal", softmax(rng.normal(size=(4, 4)) + future), letters, letters)
    yield Map("masked scores", (3 * rng.normal(size=(4, 4))).round(4) + future, letters, letters)
    symmetric = np.array([[0.5, 0.25, 0.25], [0.25, 0.7, 0.05], [0.25, 0.05, 0.7]])
    yield Map("symmetric", symmetric, letters[:3], letters[:3])
    yield Map("tall", softmax(rng.normal(size=(5, 3))), ["il", "pleut", "très", "fort", "ici"], ["it", "rains", "hard"])
    yield Map("wide", softmax(rng.normal(size=(3, 4))), ["il", "y", "va"], ["he", "goes", "there", "now"])


def map_entries(known: Map) -> Iterator[Entry]:
    def entry(habit: str, content: str | bytes, *, queries: bool, keys: bool) -> Entry:
        """`queries` and `keys` say whether the file has labels for that axis."""
        # One list of tokens names both sides of a square.
        if known.queries == known.keys:
            queries = keys = queries or keys
        return {
            "name": f"{known.name}: {habit}",
            "queryTokens": known.queries if queries else None,
            "keyTokens": known.keys if keys else None,
            "values": [[value if np.isfinite(value) else None for value in row] for row in known.values.tolist()],
            **content_fields(content),
        }

    frame = pd.DataFrame(known.values, index=known.queries, columns=known.keys)
    for delimiter, number in ((" ", "%.18e"), (",", "%g"), ("\t", "%.4f")):
        content = bytes_written(partial(np.savetxt, X=known.values, delimiter=delimiter, fmt=number))
        yield entry(f"savetxt {delimiter!r} {number}", content, queries=False, keys=False)
    content = bytes_written(partial(np.savetxt, X=known.values, delimiter=",", fmt="%g", header=",".join(known.keys)))
    yield entry("savetxt with a header", content, queries=False, keys=True)
    for separator, decimal in ((",", "."), (";", ",")):
        for header, index in ((True, True), (True, False), (False, True)):
            text = frame.to_csv(sep=separator, decimal=decimal, header=header, index=index)
            yield entry(f"to_csv {separator!r} header={header} index={index}", text, queries=index, keys=header)
    yield entry("to_csv with a named index", frame.to_csv(index_label="token"), queries=True, keys=True)
    yield entry("to_csv in R's manner", frame.to_csv(index_label=False), queries=True, keys=True)
    yield entry("to_csv after reset_index", frame.reset_index().to_csv(), queries=True, keys=True)
    yield entry("to_string", frame.to_string(), queries=True, keys=True)
    # pandas' own numbers are the axes' labels too, so these cases give them as tokens.
    query_count, key_count = known.values.shape
    query_numbers = [str(position) for position in range(query_count)]
    key_numbers = [str(position) for position in range(key_count)]
    for header, index in ((True, True), (True, False), (False, True)):
        text = pd.DataFrame(known.values).to_csv(header=header, index=index)
        is_square = query_count == key_count
        yield entry(f"unnamed to_csv header={header} index={index}", text, queries=False, keys=False) | {
            "queryTokens": query_numbers if index or is_square else None,
            "keyTokens": key_numbers if header or is_square else None,
        }

    cells = [(query, key, known.values[query, key]) for query, key in np.ndindex(*known.values.shape)]
    long = pd.DataFrame(cells, columns=["query_position", "key_position", "attention"])
    long["query"] = [known.queries[position] for position in long["query_position"]]
    long["key"] = [known.keys[position] for position in long["key_position"]]
    by_token = long[["query", "key", "attention"]]
    by_key = long.sort_values(["key_position", "query_position"])[["key", "query", "attention"]]
    yield entry("long form", by_token.to_csv(), queries=True, keys=True)
    yield entry("long form, key by key", by_key.to_csv(index=False, sep="\t"), queries=True, keys=True)
    yield entry("long form, shuffled", long.sample(frac=1, random_state=1).to_csv(index=False), queries=True, keys=True)
    yield entry("long form by position", long.iloc[:, :3].to_csv(index=False), queries=False, keys=False)
    listed = {"attention": known.values.tolist(), "query_tokens": known.queries, "key_tokens": known.keys}
    yield entry("json.dumps", json.dumps(listed), queries=True, keys=True)
    if np.isfinite(known.values).all():
        yield entry("to_json split", frame.to_json(orient="split"), queries=True, keys=True)
        yield entry("long form as JSON Lines", by_token.to_json(orient="records", lines=True), queries=True, keys=True)
    if (known.values >= 0).all():
        yield entry("mmwrite", bytes_written(partial(scipy.io.mmwrite, a=known.values)), queries=False, keys=False)


def known_graphs() -> Iterator[tuple[str, Any]]:
    yield "karate", nx.Graph(nx.karate_club_graph().subgraph(range(9)).edges(data=True))
    yield "path", nx.path_graph(3)
    yield "ring", nx.cycle_graph(6)
    named = nx.DiGraph()
    named.add_weighted_edges_from(
        [("ash", "elm", 0.25), ("elm", "oak", 1.5), ("oak", "ash", 0.75), ("yew", "oak", 2.0)]
    )
    yield "trees", named
    numbered = nx.DiGraph()
    numbered.add_weighted_edges_from([(0, 1, 0.5), (1, 2, 2.0), (2, 0, 0.125), (3, 1, 4.0), (3, 2, 0.25)])
    yield "numbered", numbered


def graph_entries(name: str, graph: Any) -> Iterator[Entry]:
    is_weighted = nx.is_weighted(graph)
    node_indices = {node: index for index, node in enumerate(graph)}

    def entry(habit: str, content: str | bytes, label: Callable[[Any], object] = str) -> Entry:
        edges = [[str(label(a)), str(label(b)), data.get("weight")] for a, b, data in graph.edges(data=True)]
        return {"name": f"{name}: {habit}", "directed": graph.is_directed(), "edges": edges, **content_fields(content)}

    yield entry("write_edgelist", bytes_written(partial(nx.write_edgelist, graph)))
    yield entry("write_edgelist with commas", bytes_written(partial(nx.write_edgelist, graph, delimiter=",")))
    yield entry("write_weighted_edgelist", bytes_written(partial(nx.write_weighted_edgelist, graph)))
    yield entry("write_gml", bytes_written(partial(nx.write_gml, graph)))
    yield entry("write_graphml", bytes_written(partial(nx.write_graphml, graph)))
    yield entry("node_link_data", json.dumps(nx.node_link_data(graph)))

    table = nx.to_pandas_edgelist(graph)
    yield entry("to_csv", table.to_csv())
    yield entry("to_csv without a header", table.to_csv(index=False, header=False))
    yield entry("to_csv with decimal commas", table.to_csv(index=False, header=False, sep=";", decimal=","))
    yield entry("to_csv, columns reversed", table.iloc[:, ::-1].to_csv(index=False, sep="\t"))
    renamed = table.rename(columns={"source": "protein1", "target": "protein2", "weight": "combined_score"})
    yield entry("to_csv with other names", renamed.to_csv(index=False))
    yield entry("to_csv with other names and an index", renamed.assign(year=2024).to_csv())
    yield entry("to_json records", table.to_json(orient="records"))
    yield entry("to_json split", table.to_json(orient="split"))
    yield entry("json.dumps of columns", json.dumps(table.to_dict(orient="list")))

    adjacency = nx.to_pandas_adjacency(graph)
    yield entry("adjacency to_csv", adjacency.to_csv())
    yield entry("adjacency with its columns in another order", adjacency.iloc[:, ::-1].to_csv())
    yield entry("adjacency to_csv without an index", adjacency.to_csv(index=False))
    by_index = node_indices.__getitem__
    for delimiter, number in ((" ", "%.18e"), (",", "%g")):
        content = bytes_written(partial(np.savetxt, X=adjacency.to_numpy(), delimiter=delimiter, fmt=number))
        yield entry(f"adjacency savetxt {number}", content, by_index)
    sparse = scipy.sparse.coo_array(adjacency.to_numpy())
    field = None if is_weighted else "pattern"
    yield entry(
        "mmwrite", bytes_written(partial(scipy.io.mmwrite, a=sparse, field=field)), lambda node: node_indices[node] + 1
    )
    if is_weighted:
        for matrix in (sparse, sparse.tocsr(), sparse.tocsc()):
            yield entry(
                f"save_npz {matrix.format}", bytes_written(partial(scipy.sparse.save_npz, matrix=matrix)), by_index
            )
        triples = np.array([[node_indices[a], node_indices[b], weight] for a, b, weight in graph.edges(data="weight")])
        yield entry("savetxt of triples", bytes_written(partial(np.savetxt, X=triples)), by_index)
        yield entry("save of triples", bytes_written(partial(np.save, arr=triples)), by_index)


def main() -> None:
    entries = [entry for known in known_maps(np.random.default_rng(SEED)) for entry in map_entries(known)]
    entries += [entry for name, graph in known_graphs() for entry in graph_entries(name, graph)]
    lines = ",\n".join(f"  {json.dumps(entry, ensure_ascii=False)}" for entry in entries)
    (Path(__file__).parents[2] / "tests/inputs/habits.json").write_text(f"[\n{lines}\n]\n", encoding="utf-8")


if __name__ == "__main__":
    main()
