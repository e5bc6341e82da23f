# scripts/run --profile slurm
executor: slurm
jobs: 100
latency-wait: 30
# A job that Slurm ends keeps its finished runs, and its next attempt goes on from there.
retries: 2
default-resources:
  runtime: 240 # minutes
  # slurm_partition: main
  # slurm_account: my-account
# On a cluster without accounting, where `sacct` fails:
# slurm-status-command: squeue
