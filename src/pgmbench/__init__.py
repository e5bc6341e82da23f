"""A reproducible benchmark for structure learning, with fast learners of its own."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pgmbench.api import compare, learn, markov_blankets, orient, score, to_dag, write_wcnf
    from pgmbench.data.graph_files import read_graph, write_graph
    from pgmbench.data.reading import read_data
    from pgmbench.data.repository import load_network
    from pgmbench.errors import InputError
    from pgmbench.graphs.graph import Graph

__all__ = [
    "Graph",
    "InputError",
    "compare",
    "learn",
    "load_network",
    "markov_blankets",
    "orient",
    "read_data",
    "read_graph",
    "score",
    "to_dag",
    "write_graph",
    "write_wcnf",
]

_OUTSIDE_API = {
    "Graph": "graphs.graph",
    "InputError": "errors",
    "load_network": "data.repository",
    "read_data": "data.reading",
    "read_graph": "data.graph_files",
    "write_graph": "data.graph_files",
}


def __getattr__(name: str) -> Any:
    """Import on first use, so that `pgmbench --help` loads neither Numba nor pandas."""
    if name not in __all__:
        raise AttributeError(f"module 'pgmbench' has no attribute '{name}'")
    globals()[name] = getattr(import_module(f"pgmbench.{_OUTSIDE_API.get(name, 'api')}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
