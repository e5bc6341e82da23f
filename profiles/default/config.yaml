# Snakemake reads this by itself. With it, a killed run resumes without any unlocking: results are
# named by their content and written atomically, so there is nothing for a lock to protect.
nolock: true
rerun-incomplete: true
keep-going: true
# Jobs are independent, and the default scheduler starts a solver after each one.
scheduler: greedy
quiet: [reason, host]
