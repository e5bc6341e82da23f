# Each report has its own fixed list of tables and figures, and so a rule of its own.
for report_name in LAYOUT.reports:

    rule:
        name:
            f"report-{report_name}"
        localrule: True
        input:
            rows=lambda _, name=report_name: LAYOUT.report_rows(name),
            stamp=lambda _, name=report_name: LAYOUT.report_stamp(name),
        output:
            LAYOUT.report_files(report_name),
            cells=cells_file(report_name),
        log:
            f"results/logs/report-{report_name}.log",
        conda:
            "../../envs/pgmbench.yaml"
        params:
            python=PYTHON,
            report=report_name,
        message:
            "Writing the tables and figures of {params.report}"
        shell:
            "{params.python:q} -m pgmbench.report.reports {params.report} results {output.cells} {input.rows:q} 2> {log:q}"


rule replication:
    localrule: True
    input:
        cells=lambda _: LAYOUT.compared(),
        stamp=lambda _: LAYOUT.replication_stamp(),
    output:
        "results/replication.csv",
        table_files("replication"),
    log:
        "results/logs/replication.log",
    conda:
        "../../envs/pgmbench.yaml"
    params:
        python=PYTHON,
    message:
        "Counting the cells that agree with the published ones"
    shell:
        "{params.python:q} -m pgmbench.report.replication results {input.cells:q} 2> {log:q}"
