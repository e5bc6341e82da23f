"""What all figures share: their colours, and how they are saved."""

from pathlib import Path

from matplotlib.figure import Figure

from pgmbench.files import replacing

FORMATS = ("pdf", "png")

# Okabe and Ito's palette, which colour-blind readers can tell apart.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#999999", "#000000")


def as_text(label: str) -> str:
    """Matplotlib would read what stands between dollar signs as mathematics."""
    return label.replace("$", r"\$")


def write_figure(figure: Figure, name: str, folder: Path) -> None:
    figure.draw_without_rendering()
    figure.set_layout_engine("none")  # laid out once, for all formats
    for ending in FORMATS:
        with replacing(folder / f"{name}.{ending}") as temporary:
            undated = {"CreationDate": None} if ending == "pdf" else None
            figure.savefig(temporary, dpi=150, metadata=undated)
