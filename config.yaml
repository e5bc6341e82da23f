# Each experiment writes one row per run to results/NAME/runs.csv. See docs/configuration.md.
experiments:
  # Zhao (2019), chapter 3: symmetry correction.
  chapter3:
    replicates: chapter3 # its rows fill that chapter's tables and figures
    networks: all # the 16; or a list of names and BIF files, such as [asia, nets/my.bif]
    samples: [500, 1000, 5000]
    seeds: 10 # 1 to 10; or a list
    column_order: file # as in the thesis; the default, shuffled, hides any order in the file
    methods: # lists cross; `pgmbench methods` lists the names and their options
      - learner: [gs, iamb, mmpc-2018, si-hiton-pc]
        correction: [and, symc, symg]
        orientation: [greedy, search]
        pool: thesis # how the thesis tested colliders; unsound, so leave it out of new work
      - learner: hc

# A run that goes past a limit becomes a row that says so, and runs again when the limit rises.
limits:
  seconds: 3600
  memory_mb: 2000
