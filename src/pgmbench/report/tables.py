"""A table, and its three forms: CSV, Markdown and LaTeX."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from pgmbench.files import write_csv, write_text
from pgmbench.report.cells import Cell, Key

Columns = dict[tuple[str, ...], Key]

_ROWS_ON_A_PAGE = 36
_SHORT_MARKS = {"timeout": "OT", "out-of-memory": "OOM"}


@dataclass(frozen=True)
class Table:
    id: str
    caption: str
    corner: str  # the heading of the row labels
    columns: list[tuple[str, ...]]  # each one's headings, from the top; equal neighbours merge
    rows: dict[str, list[Cell | str]]
    decimals: int = 1
    cells: dict[Key, Cell] = field(default_factory=dict)  # those with a published counterpart
    printed_samples: dict[int, int] = field(default_factory=dict)  # sizes that the source mislabels


def grid(
    id: str,
    caption: str,
    rows: dict[str, Key],
    columns: Columns,
    cell: Callable[[Key], Cell],
    decimals: int = 1,
    corner: str = "Network",
) -> Table:
    """A table in which each cell's key is its row's and its column's, merged."""
    keys = {
        label: [Key(*(a or b for a, b in zip(row, c, strict=True))) for c in columns.values()]  # type: ignore[arg-type]
        for label, row in rows.items()
    }
    cells = {key: cell(key) for row in keys.values() for key in row}
    body: dict[str, list[Cell | str]] = {
        label: [cells[key] for key in row] for label, row in keys.items()
    }
    return Table(id, caption, corner, list(columns), body, decimals, cells)


def write_table(table: Table, folder: Path) -> None:
    write_csv(folder / f"{table.id}.csv", _csv(table))
    write_text(folder / f"{table.id}.md", _markdown(table))
    write_text(folder / f"{table.id}.tex", _latex(table))


def _number(cell: Cell, decimals: int) -> str:
    if math.isnan(cell.value):
        return _SHORT_MARKS.get(cell.mark, cell.mark)
    return f"{cell.value:z.{decimals}f}"


def _measured(table: Table) -> list[Cell]:
    return [c for row in table.rows.values() for c in row if isinstance(c, Cell) and c.planned]


def _usual_runs(table: Table) -> int:
    return max((cell.planned for cell in _measured(table)), default=0)


def _legend(table: Table) -> str:
    """What the caption adds: the number of runs, and the marks that the table uses."""
    cells, runs = _measured(table), _usual_runs(table)
    verdicts, marks = {cell.verdict for cell in cells}, {cell.mark for cell in cells}
    unproved, gaps = sum(cell.unproved for cell in cells), [c.gap for c in cells if c.unproved]
    fewer = any(0 < cell.runs < runs for cell in cells)
    notes = {
        f"Each cell rests on {runs} run{'s' * (runs != 1)}"
        + (", or on as many as its superscript says." if fewer else "."): runs > 0,
        "Bold is significantly better than the baseline and underlined is worse "
        "(paired t-test, p < 0.05).": any(cell.baseline for cell in cells),
        "*: no test, as the difference is the same in every run.": "constant" in verdicts,
        "n.e.: no run's graph extends to a DAG.": "n.e." in marks,
        f"†: includes some of the {unproved} runs that spent their budget before proving their "
        f"result optimal; the largest gap left is {max(gaps, default=0):.3g}.": unproved > 0,
        "OT: out of time.": "timeout" in marks,
        "OOM: out of memory.": "out-of-memory" in marks,
    }
    return " ".join([table.caption, *(note for note, applies in notes.items() if applies)])


@dataclass(frozen=True)
class _Markup:
    escape: Callable[[str], str]
    minus: str
    better: str
    worse: str
    superscript: str


def _body(table: Table, markup: _Markup) -> list[list[str]]:
    usual = _usual_runs(table)

    def styled(cell: Cell | str) -> str:
        if isinstance(cell, str):
            return markup.escape(cell)
        text = _number(cell, table.decimals)
        if table.decimals and abs(cell.value) >= 1e5:  # one wild score would shrink a whole table
            text = f"{cell.value:.1e}".replace("e+0", "e").replace("e+", "e")
        text = markup.escape(text).replace("-", markup.minus) or "-"
        if cell.verdict in ("better", "worse"):
            text = getattr(markup, cell.verdict) % text
        elif cell.verdict == "constant":
            text += markup.escape("*")
        text += markup.escape("†") if cell.unproved else ""
        return text + (markup.superscript % cell.runs if 0 < cell.runs < usual else "")

    return [[markup.escape(label), *map(styled, row)] for label, row in table.rows.items()]


def _flat_headings(table: Table) -> list[str]:
    return [table.corner, *(" ".join(filter(None, column)) for column in table.columns)]


def _csv(table: Table) -> list[list[str]]:
    """Bare numbers, two digits finer than in print. replication.csv has their tests and runs."""
    decimals = table.decimals + 2 if table.decimals else 0
    return [_flat_headings(table)] + [
        [label, *(cell if isinstance(cell, str) else _number(cell, decimals) for cell in row)]
        for label, row in table.rows.items()
    ]


def escape_markdown(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|$&~])", r"\\\1", " ".join(text.split()))


def _markdown(table: Table) -> str:
    markup = _Markup(escape_markdown, "-", "**%s**", "<ins>%s</ins>", "<sup>%d</sup>")
    headings = [escape_markdown(heading) for heading in _flat_headings(table)]
    lines = [headings, [":--", *["--:"] * len(table.columns)], *_body(table, markup)]
    rows = "".join(f"| {' | '.join(line)} |\n" for line in lines)
    return f"**Table {table.id}.** {escape_markdown(_legend(table))}\n\n{rows}"


_LATEX_ESCAPES = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"$\sim$", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "†": r"\dag{}"}
    | {"[": "{[}", "*": "{*}"}  # at the start of a row, these would belong to the `\\` before
)


def escape_latex(text: str) -> str:
    return " ".join(text.split()).translate(_LATEX_ESCAPES)


_TEMPLATES = Environment(
    loader=PackageLoader("pgmbench.report"),
    undefined=StrictUndefined,
    variable_start_string="<<",
    variable_end_string=">>",
    block_start_string="<%",
    block_end_string="%>",
    line_statement_prefix="%%",
    keep_trailing_newline=True,
)
_TEMPLATES.filters["tex"] = escape_latex


def _latex(table: Table) -> str:
    markup = _Markup(escape_latex, "$-$", r"\textbf{%s}", r"\underline{%s}", r"$^{%d}$")
    template = "long-table.tex" if len(table.rows) > _ROWS_ON_A_PAGE else "table.tex"
    return _TEMPLATES.get_template(template).render(
        table=table, caption=_legend(table), levels=_spans(table), body=_body(table, markup)
    )


def _spans(table: Table) -> list[list[tuple[str, int, int]]]:
    """For each row of headings, its texts with their first and last column, counted from 1."""
    levels = []
    for depth in range(1, len(table.columns[0]) + 1):
        spans, last = [], 1
        for headings, group in groupby(column[:depth] for column in table.columns):
            first, last = last + 1, last + len(list(group))
            spans.append((headings[-1], first, last))
        levels.append(spans)
    return levels
