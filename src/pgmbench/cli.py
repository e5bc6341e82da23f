"""The command line. Commands import what they need, so that `--help` answers at once."""

import signal
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

import pgmbench
from pgmbench.errors import InputError
from pgmbench.methods.options import OPTIONS
from pgmbench.methods.registry import DEFAULTS, STEPS


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (InputError, OSError) as error:
            raise click.ClickException(str(error)) from None
        except MemoryError:
            raise click.ClickException("there is not enough memory for this input") from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="pgmbench")
def main() -> None:
    """A reproducible benchmark for structure learning."""


output_option = click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, allow_dash=True),
    default="-",
    help="The file to write.  [default: standard output]",
)


def _refuse_to_overwrite(source: str, output: str) -> None:
    if Path(source).exists() and Path(output).exists() and Path(source).samefile(output):
        raise InputError(f"the output would overwrite the input {source}")


@main.command(context_settings={"ignore_unknown_options": True})
@click.option("--cores", "-c", default="all", show_default=True, help="How many to use.")
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED, metavar="[CONFIG] [TARGET] [...]")
def run(cores: str, arguments: tuple[str, ...]) -> None:
    """Run the experiments of a config, into ./results.

    CONFIG is a YAML file or the preset `quick`; by default ./config.yaml or, without one, the
    published studies. TARGET is `all` (the default), `sgs` or `everything`. Other arguments go to
    Snakemake, such as --dry-run or --profile slurm.
    """
    from pgmbench.launch import launch

    launch(cores, list(arguments))


@main.command()
@click.argument("network")
@click.option("-n", "--rows", type=int, default=1000, show_default=True)
@click.option("--seed", type=int, default=1, show_default=True)
@output_option
def sample(network: str, rows: int, seed: int, output: str) -> None:
    """Draw rows from NETWORK: one of the 16 names, or a BIF file."""
    from pgmbench.data.writing import write_data

    _refuse_to_overwrite(network, output)
    write_data(pgmbench.load_network(network).sample(rows, seed), output)


def _method_options(command: Callable[..., None]) -> Callable[..., None]:
    for name, option in reversed(OPTIONS.items()):
        flag = "--" + name.replace("_", "-")
        command = click.option(flag, metavar="VALUE", help=option.meaning)(command)
    return command


@main.command()
@click.argument("data")
@click.option(
    "-m",
    "--method",
    default=DEFAULTS["learner"],
    show_default=True,
    help="learner[+correction][+orientation]; see `pgmbench methods`.",
)
@output_option
@click.option("--seed", type=int, default=1, help="For methods that draw at random.")
@_method_options
def learn(data: str, method: str, output: str, seed: int, **options: str | None) -> None:
    """Learn a graph from the CSV file DATA, and write its arcs and edges."""
    from pgmbench.methods.method import parse_method

    given = {name: value for name, value in options.items() if value is not None}
    parse_method(method).with_options(given)  # a slip is reported before a long read
    _refuse_to_overwrite(data, output)
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python's handler waits for compiled code
    graph = pgmbench.learn(pgmbench.read_data(data), method, seed=seed, **given)
    pgmbench.write_graph(graph, output)
    if graph.optimal is False:
        note = f"The budget ran out; the optimum may be up to {graph.gap:.6g} better. See --budget."
        click.echo(note, err=True)


@main.command()
@click.argument("data")
@click.argument("skeleton")
@click.option("--orientation", default="maxsat-cmi-d", show_default=True, help="The weighting.")
@output_option
def wcnf(data: str, skeleton: str, orientation: str, output: str) -> None:
    """Write the thesis's MAX-SAT problem for the graph file SKELETON, weighted on DATA."""
    for source in (data, skeleton):
        _refuse_to_overwrite(source, output)
    frame = pgmbench.read_data(data)
    pgmbench.write_wcnf(frame, pgmbench.read_graph(skeleton, list(frame)), output, orientation)


@main.command()
@click.argument("graph_file", metavar="GRAPH")
@click.argument("network")
@click.option("--data", help="A CSV file on which to score the graph too.")
def compare(graph_file: str, network: str, data: str | None) -> None:
    """Measure the graph in the CSV file GRAPH against NETWORK's."""
    from dataclasses import asdict

    from pgmbench.graphs.extension import extension

    truth = pgmbench.load_network(network).graph
    graph = pgmbench.read_graph(graph_file, truth.nodes)
    measures = asdict(pgmbench.compare(graph, truth))
    if data is not None:
        frame, extends = pgmbench.read_data(data), extension(graph.marks) is not None
        for name in ("bic", "bdeu"):
            measures[name] = pgmbench.score(graph, frame, name) if extends else "n.e."
    for name, value in measures.items():
        click.echo(f"{name:<20}{value:.4f}" if isinstance(value, float) else f"{name:<20}{value}")


@main.command()
def methods() -> None:
    """List the learners, corrections and orientations, with their options."""
    from pgmbench.methods.method import stage

    page = click.HelpFormatter(max_width=100)
    for role, names in STEPS.items():
        entries = []
        for step in (stage(role, name) for name in names):
            summary = (step.function.__doc__ or "").partition("\n")[0]
            options = ", ".join(f"{name}={value}" for name, value in step.settings)
            entries.append((step.name, f"{summary} [{options}]" if options else summary))
        with page.section(f"{role.capitalize()}s (default: {DEFAULTS[role]})"):
            page.write_dl(entries)
    click.echo(page.getvalue(), nl=False)
