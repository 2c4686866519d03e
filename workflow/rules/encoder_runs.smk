# The encoders' runs, and the look-ups that their rules need.

from cesura.plan import encoders
from cesura.plan.benchmarks import benchmark_rows, narrative_predictions
from cesura.plan.encoders import BEST, BUNDLED, GENERAL, RELEASE, run_folder, texts_of, training_of

RUNS = encoders.all_runs(config)
BENCHMARK_ROWS = benchmark_rows(config)
NARRATIVE_PREDICTIONS = narrative_predictions(config)
DISTILLATION = training_of(config, BUNDLED, GENERAL)


wildcard_constraints:
    size=one_of([BEST, BUNDLED]),
    run=one_of(RUNS),


def text_files(*fields, run=None):
    return lambda wildcards: [
        text[field] for text in texts_of(run or wildcards.run) for field in fields if text.get(field)
    ]


def run_seed(wildcards):
    return config["seed"] + RUNS.index(wildcards.run)
