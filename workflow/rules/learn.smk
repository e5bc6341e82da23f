# Sample a network, run methods on the samples, and measure them. Stored runs are not repeated.
rule learn:
    output:
        "results/.work/rows/{experiment}/{job}.json",
    log:
        "results/logs/{experiment}/{job}.log",
    conda:
        "../../envs/pgmbench.yaml"
    resources:
        mem_mb=lambda wildcards: LAYOUT.job(wildcards).memory_mb,
    params:
        python=PYTHON,
        job=lambda wildcards: LAYOUT.job(wildcards).to_json(),
    message:
        "{wildcards.experiment}: {wildcards.job}"
    shell:
        "{params.python:q} -m pgmbench.experiment.job {params.job:q} results/store {output:q} {log:q}"


rule collect:
    localrule: True
    input:
        parts=lambda wildcards: LAYOUT.parts(wildcards.experiment),
        stamp=lambda wildcards: LAYOUT.rows_stamp(wildcards.experiment),
    output:
        runs="results/{experiment}/runs.csv",
        times="results/{experiment}/times.csv",
    log:
        "results/logs/{experiment}/collect.log",
    conda:
        "../../envs/pgmbench.yaml"
    params:
        python=PYTHON,
    message:
        "{wildcards.experiment}: collecting rows"
    shell:
        "{params.python:q} -m pgmbench.experiment.rows {output:q} {input.parts:q} 2> {log:q}"
