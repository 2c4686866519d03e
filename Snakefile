# Cesura's workflow. docs/pipeline.md lists the targets and what each stage writes.


configfile: f"{workflow.basedir}/config.yaml"


report: "workflow/report/workflow.rst"


include: "workflow/rules/common.smk"
include: "workflow/rules/corpora.smk"
include: "workflow/rules/alignment.smk"
include: "workflow/rules/features.smk"
include: "workflow/rules/boundaries.smk"
include: "workflow/rules/importance.smk"
include: "workflow/rules/encoder_runs.smk"
include: "workflow/rules/encoders.smk"
include: "pipeline/cesura/study/study.smk"


rule all:
    """The demo on the sample, and the tables of your own corpora. `studies` is the target for your studies."""
    default_target: True
    input:
        [targets(root) for root in STUDIES if root != PAPERS],


rule papers:
    """Every table of both papers, and the alignment's scores."""
    input:
        targets(PAPERS),
        f"{PAPERS}/corpora/timit/alignment_scores.csv",
