rule prepare_corpus:
    """A public corpus, downloaded or read from CESURA_DATA, and verified."""
    output:
        corpus=directory("{root}/corpora/{corpus}/text"),
    log:
        "{root}/logs/prepare_corpus/{corpus}.log",
    benchmark:
        "{root}/logs/prepare_corpus/{corpus}.tsv"
    wildcard_constraints:
        corpus=corpora_with("recipe"),
    priority: 2
    conda:
        ENVIRONMENT
    params:
        call="corpora.prepare:prepare_corpus",
        settings=lambda wildcards: {
            "recipe": corpus(wildcards).recipe,
            "audio": optional_path(corpus(wildcards).audio),
        },
        files=text_state,
    script:
        STEP


rule read_folder:
    """A folder of punctuated transcripts, with or without audio."""
    output:
        corpus=directory("{root}/corpora/{corpus}/text"),
    log:
        "{root}/logs/read_folder/{corpus}.log",
    benchmark:
        "{root}/logs/read_folder/{corpus}.tsv"
    wildcard_constraints:
        corpus=corpora_with("folder"),
    priority: 2
    conda:
        ENVIRONMENT
    params:
        call="corpora.folder:prepare_folder",
        settings=lambda wildcards: {
            "folder": str(corpus(wildcards).folder),
            "language": corpus(wildcards).language,
            **corpus(wildcards).reading,
        },
        files=text_state,
    script:
        STEP


rule read_scores:
    """A sheet of importance scores."""
    output:
        corpus=directory("{root}/corpora/{corpus}/text"),
    log:
        "{root}/logs/read_scores/{corpus}.log",
    benchmark:
        "{root}/logs/read_scores/{corpus}.tsv"
    wildcard_constraints:
        corpus=corpora_with("scores"),
    priority: 2
    conda:
        ENVIRONMENT
    params:
        call="corpora.scores:prepare_scores",
        settings=lambda wildcards: {
            "scores": str(corpus(wildcards).scores),
            "language": corpus(wildcards).language,
        },
        files=text_state,
    script:
        STEP


rule check_recordings:
    """Names every broken recording early. On one core, since a job that needs them all waits longest."""
    input:
        corpus="{root}/corpora/{corpus}/text",
    output:
        report="{root}/corpora/{corpus}/durations.csv",
    log:
        "{root}/logs/check_recordings/{corpus}.log",
    benchmark:
        "{root}/logs/check_recordings/{corpus}.tsv"
    priority: 2
    conda:
        ENVIRONMENT
    params:
        call="alignment.check:check_recordings",
        files=audio_state,
    script:
        STEP
