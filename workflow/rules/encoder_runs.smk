# The encoders' runs, and the look-ups that their rules need.

from cesura.plan import encoders
from cesura.plan.benchmarks import benchmark_rows
from cesura.plan.encoders import BEST, BUNDLED, GENERAL, kind_of, run_folder, texts_of, training_of

RUNS = encoders.all_runs(config)
DISTILLED = config["encoders"]["distil"]


wildcard_constraints:
    size=one_of([BEST, BUNDLED]),
    run=one_of(RUNS),


def text_files(*fields):
    return lambda wildcards: [
        text[field] for text in texts_of(wildcards.run) for field in fields if text.get(field)
    ]


def starting_network(size):
    return lambda wildcards: f"{run_folder(size, encoders.run_before(config, wildcards.run))}/network"


def run_seed(wildcards):
    return config["seed"] + RUNS.index(wildcards.run)


def student_settings(wildcards):
    return {
        "training": training_of(config, BUNDLED, wildcards.run),
        "quantise": kind_of(wildcards.run) != GENERAL,
        "seed": run_seed(wildcards),
    }


def lesson_windows(wildcards):
    schedule = training_of(config, BUNDLED, wildcards.run)["schedule"]
    return schedule["steps"] * schedule["batch_windows"] if DISTILLED else 1
