rule tables:
    localrule: True
    input:
        LAYOUT.study_rows,
        LAYOUT.report_stamp,
    output:
        LAYOUT.tables,
        "results/replication.csv",
    log:
        "results/logs/tables.log",
    conda:
        "../../envs/pgmbench.yaml"
    params:
        python=PYTHON,
        sources=LAYOUT.study_sources,
    message:
        "Writing the tables, and comparing them with the published ones"
    shell:
        "{params.python:q} -m pgmbench.report.studies tables results {params.sources:q} 2> {log:q}"


rule figures:
    localrule: True
    input:
        LAYOUT.study_rows,
        LAYOUT.report_stamp,
    output:
        LAYOUT.figures,
    log:
        "results/logs/figures.log",
    conda:
        "../../envs/pgmbench.yaml"
    params:
        python=PYTHON,
        sources=LAYOUT.study_sources,
    message:
        "Drawing the figures"
    shell:
        "{params.python:q} -m pgmbench.report.studies figures results {params.sources:q} 2> {log:q}"
