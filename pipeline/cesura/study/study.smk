# The studies under `studies:` in the settings. `cesura process` runs this file alone.
#
# Snakemake deletes a job's outputs before it runs, and the results hold people's corrections. So the outputs
# here are only the temporary messages between the jobs. Each run checks every recording, and does what is due.

import re
import sys
from uuid import uuid4

from cesura.study.settings import as_argument

OWN_STUDIES = config.get("studies") or {}
STUDY_ENVIRONMENT = globals().get("ENVIRONMENT")
# As a parameter, this outdates the messages that an earlier run left behind.
THIS_RUN = uuid4().hex


wildcard_constraints:
    own_study="|".join(map(re.escape, OWN_STUDIES)) or "(?!)",
    batch=r"\d+",


rule check_study:
    """Finds the recordings, lists every problem, and freezes the models."""
    output:
        plan=temp("results/studies/{own_study}/plan.json"),
    log:
        "results/logs/check_study/{own_study}.log",
    conda:
        STUDY_ENVIRONMENT
    params:
        python=sys.executable,
        this_run=THIS_RUN,
        settings=lambda wildcards: as_argument(OWN_STUDIES[wildcards.own_study]),
    shell:
        "{params.python:q} -m cesura.study.steps check {log:q} {params.settings:q} {output.plan:q}"


rule process_recordings:
    """One batch: recognition, alignment, prosody, sentences, corrections, files and measures."""
    input:
        plan=rules.check_study.output.plan,
    output:
        failures=temp("results/studies/{own_study}/batch{batch}.json"),
    log:
        "results/logs/process_recordings/{own_study}/{batch}.log",
    conda:
        STUDY_ENVIRONMENT
    threads: workflow.cores
    params:
        python=sys.executable,
        batches=lambda wildcards: OWN_STUDIES[wildcards.own_study].get("batches", 1),
    shell:
        "{params.python:q} -m cesura.study.steps process {log:q} {input.plan:q} {wildcards.batch} "
        "{params.batches} {threads} {output.failures:q}"


rule summarise_study:
    """The tables and the report."""
    input:
        plan=rules.check_study.output.plan,
        failures=lambda wildcards: expand(
            rules.process_recordings.output.failures,
            own_study=wildcards.own_study,
            batch=range(OWN_STUDIES[wildcards.own_study].get("batches", 1)),
        ),
    output:
        failed=temp("results/studies/{own_study}/failed.txt"),
    log:
        "results/logs/summarise_study/{own_study}.log",
    conda:
        STUDY_ENVIRONMENT
    params:
        python=sys.executable,
        this_run=THIS_RUN,
    shell:
        "{params.python:q} -m cesura.study.steps summarise {log:q} {input.plan:q} {output.failed:q} {input.failures:q}"


rule studies:
    """Fails if a recording did, once every study has its tables."""
    input:
        expand(rules.summarise_study.output.failed, own_study=OWN_STUDIES),
    log:
        "results/logs/studies.log",
    localrule: True
    conda:
        STUDY_ENVIRONMENT
    params:
        python=sys.executable,
    shell:
        "{params.python:q} -m cesura.study.steps conclude {log:q} {input:q}"
