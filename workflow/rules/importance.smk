rule split_utterances:
    """The folds of one protocol."""
    input:
        corpus=corpus_file("text"),
    output:
        folds="{root}/importance/{protocol}/folds.csv",
    log:
        "{root}/logs/split_utterances/{protocol}.log",
    benchmark:
        "{root}/logs/split_utterances/{protocol}.tsv"
    priority: 2
    conda:
        ENVIRONMENT
    params:
        call=lambda wildcards: protocol_step(wildcards)[0],
        settings=lambda wildcards: protocol_step(wildcards)[1],
    script:
        STEP


rule train_importance:
    """Each fold's network, learning curve and predictions."""
    input:
        corpus=corpus_file("text"),
        folds="{root}/importance/{protocol}/folds.csv",
        vectors=corpus_file("vectors.csv"),
    output:
        model=directory("{root}/importance/{protocol}/{system}"),
    log:
        "{root}/logs/train_importance/{protocol}/{system}.log",
    benchmark:
        "{root}/logs/train_importance/{protocol}/{system}.tsv"
    wildcard_constraints:
        system="lstm_crf|lstm_sig",
    conda:
        ENVIRONMENT
    params:
        call="importance.models:train_importance",
        settings=lambda wildcards: {
            "system": wildcards.system,
            "settings": training_settings(wildcards, config["importance"]["network"]),
            "seed": config["seed"],
        },
    script:
        STEP


rule fit_importance_baseline:
    """Each word's mean training score, or TF-IDF."""
    input:
        corpus=corpus_file("text"),
        folds="{root}/importance/{protocol}/folds.csv",
    output:
        model=directory("{root}/importance/{protocol}/{system}"),
    log:
        "{root}/logs/fit_importance_baseline/{protocol}/{system}.log",
    benchmark:
        "{root}/logs/fit_importance_baseline/{protocol}/{system}.tsv"
    wildcard_constraints:
        system="word_mean|tf_idf",
    conda:
        ENVIRONMENT
    params:
        call="importance.models:train_importance",
        settings=lambda wildcards: {"system": wildcards.system, "seed": config["seed"]},
    script:
        STEP


rule read_2019_predictions:
    """The released predictions of the authors' later model."""
    input:
        corpus=corpus_file("text"),
    output:
        model=directory("{root}/importance/held_out/authors_2019"),
    log:
        "{root}/logs/read_2019_predictions.log",
    benchmark:
        "{root}/logs/read_2019_predictions.tsv"
    wildcard_constraints:
        root=PAPERS,
    priority: 2
    conda:
        ENVIRONMENT
    params:
        call="importance.published:read_2019_predictions",
    script:
        STEP


rule write_importance_table:
    """The table, with its learning curves and confusion matrices."""
    input:
        predictions,
    output:
        page=shown("{root}/importance.html", "importance", "importance_table", "1. The table"),
        table=shown("{root}/importance.csv", "importance", "importance_table", "2. The table as CSV"),
        curves=shown(
            "{root}/importance/learning_curves",
            topic="importance",
            caption="importance_curves",
            label="3. Learning curves, {name}",
            pictures="{name}.png",
        ),
        matrices=shown(
            "{root}/importance/confusion",
            topic="importance",
            caption="importance_confusion",
            label="4. Confusion, {name}",
            pictures="{name}.png",
        ),
    log:
        "{root}/logs/write_importance_table.log",
    benchmark:
        "{root}/logs/write_importance_table.tsv"
    conda:
        ENVIRONMENT
    params:
        call="importance.figures:report_importance",
        settings=lambda wildcards: {
            "title": heading("importance")(wildcards),
            "rows": rows(wildcards),
            "seed": config["seed"],
        },
    script:
        STEP


rule draw_text:
    """The paper's Figure 1, for a text in the settings."""
    input:
        model="{root}/importance/conversation_folds/lstm_sig",
    output:
        picture=shown("{root}/importance/pictures/{name}.png", "importance", "words", "5. Words, {name}"),
    log:
        "{root}/logs/draw_text/{name}.log",
    benchmark:
        "{root}/logs/draw_text/{name}.tsv"
    wildcard_constraints:
        name=one_of(config["importance"]["pictures"] or {}),
    conda:
        ENVIRONMENT
    params:
        call="importance.pictures:draw_text",
        settings=lambda wildcards: {
            "text": config["importance"]["pictures"][wildcards.name],
            "language": corpus(wildcards).language,
            **embeddings(wildcards),
        },
    script:
        STEP


rule draw_utterance:
    """The paper's Figure 1, for an utterance of the corpus."""
    input:
        model="{root}/importance/conversation_folds/lstm_sig",
    output:
        picture=shown("{root}/importance/pictures/{name}.png", "importance", "words", "5. Words, {name}"),
    log:
        "{root}/logs/draw_utterance/{name}.log",
    benchmark:
        "{root}/logs/draw_utterance/{name}.tsv"
    conda:
        ENVIRONMENT
    params:
        call="importance.pictures:draw_utterance",
        settings=lambda wildcards: {"utterance": wildcards.name},
    script:
        STEP


ruleorder: draw_text > draw_utterance
