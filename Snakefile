# pgmbench: `snakemake --cores all` runs the experiments of config.yaml into results/.

from pathlib import Path

from snakemake.utils import min_version

min_version("9.10")


# Snakemake would merge the default experiments into a user's own.
if "experiments" not in config:

    configfile: Path(workflow.basedir, "config.yaml")


include: "workflow/rules/common.smk"
include: "workflow/rules/learn.smk"
include: "workflow/rules/report.smk"


rule all:
    default_target: True
    input:
        lambda _: LAYOUT.target_files("all"),


# The default target, and the experiments marked `target: everything`.
rule everything:
    input:
        lambda _: LAYOUT.target_files("everything"),


onsuccess:
    logger.info(LAYOUT.outcomes())
