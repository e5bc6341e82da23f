# Where the reference run is smaller than config.yaml's `everything`.
experiments:
  cross-sizes-large: {seeds: 1}
  cross-gobnilp-large: {seeds: 1}
  cross-sll-large: {seeds: 1}
  spn-sizes-full: {sources: 2, seeds: 3}
