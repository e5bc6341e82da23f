"""Every learner, correction and orientation, by name.

Each is one function, imported when first needed. Its keyword-only parameters are its options, and
the first line of its docstring describes it. To add a method, write the function and list it here.
"""

# (table, *, options) -> LocalSets. These take a correction and an orientation.
LOCAL_LEARNERS = {
    "gs": "pgmbench.local.gs:gs",
    "iamb": "pgmbench.local.iamb:iamb",
    "mmpc": "pgmbench.local.mmpc:mmpc",
    "mmpc-2018": "pgmbench.local.mmpc:mmpc_2018",
    "si-hiton-pc": "pgmbench.local.mmpc:si_hiton_pc",
}

# (table, *, options) -> marks
GLOBAL_LEARNERS = {
    "hc": "pgmbench.search.climbing:hc",
    "tabu": "pgmbench.search.climbing:tabu",
}

# (table, sets, pairs, *, options) -> Verdicts
CORRECTIONS = {
    "and": "pgmbench.local.rules:and_rule",
    "or": "pgmbench.local.rules:or_rule",
    "symc": "pgmbench.local.symc:symc",
    "symg": "pgmbench.local.symg:symg",
}

# (table, skeleton, *, options) -> marks
ORIENTATIONS = {
    "greedy": "pgmbench.orientation.greedy:greedy",
    "search": "pgmbench.orientation.search:search",
}

STEPS = {
    "learner": LOCAL_LEARNERS | GLOBAL_LEARNERS,
    "correction": CORRECTIONS,
    "orientation": ORIENTATIONS,
}

DEFAULTS = {"learner": "tabu", "correction": "and", "orientation": "greedy"}
