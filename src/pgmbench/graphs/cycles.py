"""Finding short directed cycles."""

from collections import defaultdict, deque
from collections.abc import Iterable


def shortest_cycles(arcs: Iterable[tuple[int, int]]) -> list[tuple[int, ...]]:
    """For each node on a cycle, a shortest one through it: its nodes in order, least first."""
    children = defaultdict(list)
    for tail, head in arcs:
        children[tail].append(head)
    cycles = filter(None, (_cycle_through(node, children) for node in sorted(children)))
    return sorted({c[c.index(min(c)) :] + c[: c.index(min(c))] for c in cycles})


def _cycle_through(start: int, children: dict[int, list[int]]) -> tuple[int, ...]:
    came_from: dict[int, int] = {}
    waiting = deque([start])
    while waiting and start not in came_from:
        node = waiting.popleft()
        for child in children.get(node, ()):
            if child not in came_from:
                came_from[child] = node
                waiting.append(child)
    if start not in came_from:
        return ()
    backwards = [came_from[start]]
    while backwards[-1] != start:
        backwards.append(came_from[backwards[-1]])
    return tuple(reversed(backwards))
