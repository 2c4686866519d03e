rule measure_prosody:
    """Praat's measures of each vowel, and the 13 values of each word."""
    input:
        corpus="{root}/corpora/{corpus}/text",
        alignment="{root}/corpora/{corpus}/alignment",
    output:
        words="{root}/corpora/{corpus}/prosody/words.csv",
        vowels="{root}/corpora/{corpus}/prosody/vowels.csv",
        speakers="{root}/corpora/{corpus}/prosody/speakers.csv",
    log:
        "{root}/logs/measure_prosody/{corpus}.log",
    benchmark:
        "{root}/logs/measure_prosody/{corpus}.tsv"
    priority: 1
    conda:
        ENVIRONMENT
    threads: workflow.cores
    params:
        call="prosody.measure:measure_prosody",
    script:
        STEP


rule tag_words:
    """One part-of-speech tag a word."""
    input:
        corpus="{root}/corpora/{corpus}/text",
    output:
        tags="{root}/corpora/{corpus}/tags.csv",
    log:
        "{root}/logs/tag_words/{corpus}.log",
    benchmark:
        "{root}/logs/tag_words/{corpus}.tsv"
    conda:
        ENVIRONMENT
    params:
        call="features.tags:tag_words",
        settings=lambda wildcards: {"language": corpus(wildcards).language},
    script:
        STEP


rule look_up_vectors:
    """A pretrained vector for each distinct word."""
    input:
        corpus="{root}/corpora/{corpus}/text",
    output:
        vectors="{root}/corpora/{corpus}/vectors.csv",
    log:
        "{root}/logs/look_up_vectors/{corpus}.log",
    benchmark:
        "{root}/logs/look_up_vectors/{corpus}.tsv"
    conda:
        ENVIRONMENT
    params:
        call="features.vectors:look_up_vectors",
        settings=lambda wildcards: {"language": corpus(wildcards).language, **embeddings(wildcards)},
        files=lambda wildcards: state(embeddings(wildcards)["file"]),
    script:
        STEP
