rule assign_folds:
    """Which documents each fold trains on, tunes on and is tested on."""
    input:
        corpus=corpus_file("text"),
    output:
        folds="{root}/datasets/{dataset}/folds.csv",
    log:
        "{root}/logs/assign_folds/{dataset}.log",
    benchmark:
        "{root}/logs/assign_folds/{dataset}.tsv"
    priority: 2
    conda:
        ENVIRONMENT
    params:
        call="evaluation.folds:assign_folds",
        settings=fold_settings,
    script:
        STEP


rule train_model:
    """Each fold's model, learning curve and probabilities."""
    input:
        corpus=corpus_file("text"),
        folds="{root}/datasets/{dataset}/folds.csv",
        tags=corpus_file("tags.csv", "pos"),
        vectors=corpus_file("vectors.csv", "embeddings"),
        prosody=corpus_file("prosody/words.csv", "prosody"),
    output:
        model=directory("{root}/datasets/{dataset}/models/{architecture}-{features}"),
    log:
        "{root}/logs/train_model/{dataset}/{architecture}-{features}.log",
    benchmark:
        "{root}/logs/train_model/{dataset}/{architecture}-{features}.tsv"
    wildcard_constraints:
        architecture="rcnn|cnn|rnn|mlp|crf|joint|encoder",
        features=r"embeddings(\+pos)?|pos|prosody|words(\+pos)?|(words|embeddings)\+pos\+prosody",
    conda:
        ENVIRONMENT
    params:
        call="boundaries.models:train_model",
        settings=model_settings,
    script:
        STEP


rule search_alpha:
    """Fuses the lexical and the prosodic model, and chooses the threshold."""
    input:
        unpack(system_models),
        corpus=corpus_file("text"),
        folds="{root}/datasets/{dataset}/folds.csv",
        prosody=corpus_file("prosody/words.csv", "prosody"),
    output:
        system=shown(
            "{root}/datasets/{dataset}/systems/{architecture}-{features}",
            topic="alpha",
            caption="alpha",
            label="{dataset}, {architecture} on {features}",
            pictures="{picture}.png",
        ),
    log:
        "{root}/logs/search_alpha/{dataset}/{architecture}-{features}.log",
    benchmark:
        "{root}/logs/search_alpha/{dataset}/{architecture}-{features}.tsv"
    wildcard_constraints:
        architecture="rcnn|cnn|rnn|mlp|crf|joint|encoder",
        features=r"[a-z+]+",
    conda:
        ENVIRONMENT
    params:
        call="boundaries.decisions:search_alpha",
        settings={"alpha_step": config["alpha_step"]},
    script:
        STEP


rule apply_baseline:
    """A boundary after every word, or at every long pause."""
    input:
        corpus=corpus_file("text"),
        folds="{root}/datasets/{dataset}/folds.csv",
        prosody=corpus_file("prosody/words.csv", "pause_threshold"),
    output:
        system=directory("{root}/datasets/{dataset}/systems/{features}"),
    log:
        "{root}/logs/apply_baseline/{dataset}/{features}.log",
    benchmark:
        "{root}/logs/apply_baseline/{dataset}/{features}.tsv"
    wildcard_constraints:
        features="baseline|pause_threshold",
    conda:
        ENVIRONMENT
    params:
        call="boundaries.decisions:apply_baseline",
    script:
        STEP


rule transfer_models:
    """Reads another corpus with models that are already trained."""
    input:
        models=transfer_sources("models"),
        systems=transfer_sources("systems"),
        corpus=corpus_file("text"),
        tags=corpus_file("tags.csv"),
        vectors=corpus_file("vectors.csv"),
    output:
        transfer=directory("{root}/transfers/{transfer}"),
    log:
        "{root}/logs/transfer_models/{transfer}.log",
    benchmark:
        "{root}/logs/transfer_models/{transfer}.tsv"
    wildcard_constraints:
        transfer=r"\w+",
    conda:
        ENVIRONMENT
    params:
        call="boundaries.transfer:transfer_models",
    script:
        STEP


rule write_table:
    """A table of the segmentation paper, with its learning curves and confusion matrices."""
    input:
        predictions,
        models=table_models,
    output:
        page=shown("{root}/{table}.html", "{table}", "boundary_table", "1. The table"),
        table=shown("{root}/{table}.csv", "{table}", "boundary_table", "2. The table as CSV"),
        curves=shown(
            "{root}/{table}.figures/learning_curves",
            topic="{table}",
            caption="boundary_curves",
            label="3. Learning curves, {name}",
            pictures="on_{name}.png",
        ),
        matrices=shown(
            "{root}/{table}.figures/confusion",
            topic="{table}",
            caption="boundary_confusion",
            label="4. Confusion, {name}",
            pictures="on_{name}.png",
        ),
    log:
        "{root}/logs/write_table/{table}.log",
    benchmark:
        "{root}/logs/write_table/{table}.tsv"
    wildcard_constraints:
        table="table[345]|adapted",
    conda:
        ENVIRONMENT
    params:
        call="boundaries.figures:report_boundaries",
        settings=lambda wildcards: {
            "title": heading("{table}")(wildcards),
            "rows": rows(wildcards),
            "seed": config["seed"],
        },
    script:
        STEP
