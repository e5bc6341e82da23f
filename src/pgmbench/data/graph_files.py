"""Graphs as CSV files with the columns from, to and kind (arc or edge)."""

from collections.abc import Sequence

from pgmbench.data.delimited import read_delimited
from pgmbench.errors import InputError, unknown
from pgmbench.files import PathLike, write_csv
from pgmbench.graphs.graph import Graph, Pair


def write_graph(graph: Graph, path: PathLike) -> None:
    arcs = [(tail, head, "arc") for tail, head in graph.arcs]
    write_csv(path, [("from", "to", "kind"), *arcs, *((a, b, "edge") for a, b in graph.edges)])


def read_graph(path: PathLike, nodes: Sequence[str]) -> Graph:
    """Read a graph on these nodes, as the file does not name those that stand alone.

    Without a `kind` column, a pair listed both ways is an edge, as R's bnlearn writes it.
    """
    table = read_delimited(path)
    header = [name.lower() for name in table.header]
    if header.count("from") != 1 or header.count("to") != 1:
        raise InputError(f"{path}: line {table.header_line} must name the columns from, to, kind")
    pairs: dict[str, list[Pair]] = {"arc": [], "edge": []}
    known = set(nodes)
    for line, cells in table.body():
        row = dict(zip(header, cells, strict=False))
        try:
            if len(cells) < len(header) or any(cells[len(header) :]):
                raise InputError(f"there are {len(cells)} cells under {len(header)} headings")
            kind = row.get("kind", "arc").lower()
            if kind not in pairs:
                raise unknown("kind", kind, pairs)
            for node in (row["from"], row["to"]):
                if node not in known:
                    raise unknown("variable", node, nodes)
        except InputError as error:
            raise InputError(f"{path}, line {line}: {error}") from None
        pairs[kind].append((row["from"], row["to"]))
    if "kind" not in header:
        arcs = set(pairs["arc"])
        pairs["edge"] = [pair for pair in pairs["arc"] if pair[::-1] in arcs]
        pairs["arc"] = [pair for pair in pairs["arc"] if pair[::-1] not in arcs]
    try:
        return Graph(nodes, pairs["arc"], pairs["edge"])
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
