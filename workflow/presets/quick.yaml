# First tables in a couple of minutes: `scripts/run quick`. The full run reuses these results.
experiments:
  quick:
    report: chapter3
    networks: [alarm, asia, child, insurance]
    samples: [500, 1000, 5000]
    seeds: 5
    column_order: file
    methods:
      - learner: [gs, iamb, mmpc-2018, si-hiton-pc]
        correction: [and, symc, symg]
        orientation: [greedy, search]
        pool: thesis
      - learner: hc
