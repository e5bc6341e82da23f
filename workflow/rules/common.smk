import sys

from pgmbench.errors import InputError
from pgmbench.layout import Layout, cells_file, table_files

try:
    LAYOUT = Layout(config, requested=lambda: workflow.dag_settings.targets)
except InputError as error:
    sys.exit(f"Error: {error}")

# Jobs use Snakemake's own interpreter, so its environment need not be activated.
PYTHON = sys.executable


wildcard_constraints:
    experiment="[^/]+",


# One stamp at a time stands for the present config and source; see pgmbench.layout.
rule stamp:
    localrule: True
    output:
        "results/.work/stamps/{subject}/{state}.stamp",
    log:
        "results/.work/logs/{subject}/{state}.log",
    conda:
        "../../envs/pgmbench.yaml"
    params:
        folder=subpath(output[0], parent=True),
    shell:
        "rm -f {params.folder:q}/*.stamp 2> {log:q} && touch {output:q}"
