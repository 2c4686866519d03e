rule fetch_dictionary:
    """MFA's published pronunciations."""
    output:
        dictionary="{root}/dictionaries/{language}.dict",
    log:
        "{root}/logs/fetch_dictionary/{language}.log",
    benchmark:
        "{root}/logs/fetch_dictionary/{language}.tsv"
    priority: 2
    conda:
        ENVIRONMENT
    params:
        call="alignment.dictionary:copy_published_dictionary",
        settings=lambda wildcards: {"language": wildcards.language},
    script:
        STEP


rule write_dictionary:
    """A pronunciation for every word of the corpus."""
    input:
        corpus="{root}/corpora/{corpus}/text",
        base=published_dictionary,
    output:
        dictionary="{root}/corpora/{corpus}/pronunciations.dict",
    log:
        "{root}/logs/write_dictionary/{corpus}.log",
    benchmark:
        "{root}/logs/write_dictionary/{corpus}.tsv"
    priority: 1
    conda:
        ENVIRONMENT
    params:
        call="alignment.dictionary:write_dictionary",
        settings=own_file("dictionary", "base"),
        files=lambda wildcards: state(pretrained(wildcards, "dictionary")),
    script:
        STEP


rule train_aligner:
    """An MFA acoustic model, from the corpus's own recordings."""
    input:
        corpus="{root}/corpora/{corpus}/text",
        dictionary="{root}/corpora/{corpus}/pronunciations.dict",
        checked="{root}/corpora/{corpus}/durations.csv",
    output:
        model="{root}/corpora/{corpus}/aligner.zip",
    log:
        "{root}/logs/train_aligner/{corpus}.log",
    benchmark:
        "{root}/logs/train_aligner/{corpus}.tsv"
    priority: 1
    conda:
        ENVIRONMENT
    params:
        call="alignment.train:train_aligner",
        settings={"seed": config["seed"], "max_minutes": config["alignment"]["training_minutes"]},
        files=audio_state,
    script:
        STEP


rule align_corpus:
    """TextGrids with word and phone tiers."""
    input:
        corpus="{root}/corpora/{corpus}/text",
        dictionary="{root}/corpora/{corpus}/pronunciations.dict",
        checked="{root}/corpora/{corpus}/durations.csv",
        model=trained_aligner,
    output:
        alignment=directory("{root}/corpora/{corpus}/alignment"),
    log:
        "{root}/logs/align_corpus/{corpus}.log",
    benchmark:
        "{root}/logs/align_corpus/{corpus}.tsv"
    priority: 1
    conda:
        ENVIRONMENT
    threads: workflow.cores
    params:
        call="alignment.align:align_corpus",
        settings=own_file("model", "model"),
        files=lambda wildcards: audio_state(wildcards) + state(pretrained(wildcards, "model")),
    script:
        STEP


rule score_alignment:
    """The share of words aligned, and the error where people marked the times."""
    input:
        corpus="{root}/corpora/{corpus}/text",
        alignment="{root}/corpora/{corpus}/alignment",
    output:
        scores="{root}/corpora/{corpus}/alignment_scores.csv",
    log:
        "{root}/logs/score_alignment/{corpus}.log",
    benchmark:
        "{root}/logs/score_alignment/{corpus}.tsv"
    conda:
        ENVIRONMENT
    params:
        call="alignment.score:score_alignment",
    script:
        STEP


rule train_bundled_aligner:
    """The aligner that ships. Copy its files to pipeline/cesura/alignment/bundled/."""
    input:
        corpora=expand("{{root}}/corpora/{name}/text", name=["librispeech", "constitution"]),
        alignments=expand("{{root}}/corpora/{name}/alignment", name=["librispeech", "constitution"]),
        dictionaries=expand("{{root}}/dictionaries/{language}.dict", language=["en", "pt"]),
    output:
        aligner=directory("{root}/bundled_aligner"),
    log:
        "{root}/logs/train_bundled_aligner/all.log",
    benchmark:
        "{root}/logs/train_bundled_aligner/all.tsv"
    wildcard_constraints:
        root=PAPERS,
    conda:
        ENVIRONMENT
    params:
        call="alignment.network_training:train_bundled_aligner",
        settings={"rounds": 40, "seed": config["seed"]},
    script:
        STEP
