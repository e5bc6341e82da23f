# R's bnlearn, the peer of the benchmark and of tests/peers. The workflow does not need it.
name: bnlearn
channels:
  - conda-forge
dependencies:
  - r-bnlearn=5.1
