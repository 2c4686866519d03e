rule fetch_encoder:
    """A pretrained encoder, with only the pieces that Portuguese and English need."""
    input:
        corpora=expand("{{root}}/corpora/{corpus}/text", corpus=encoders.GENERAL_CORPORA),
        dictionaries=expand("{{root}}/dictionaries/{language}.dict", language=["pt", "en"]),
    output:
        network=directory("{root}/encoders/{size}/pretrained/network"),
    log:
        "{root}/logs/fetch_encoder/{size}.log",
    benchmark:
        "{root}/logs/fetch_encoder/{size}.tsv"
    conda:
        ENVIRONMENT
    params:
        call="encoder.pretrained:fetch_encoder",
        settings=lambda wildcards: {
            "name": config["encoders"][wildcards.size]["pretrained"],
            "pieces": config["encoders"]["pieces"],
        },
    script:
        STEP


rule train_teacher:
    """One run of the best model: its network, its outputs for unseen words, and its student's lessons."""
    input:
        text_files("corpus", "folds"),
        start=starting_network(BEST),
    output:
        network=directory("{root}/encoders/best/{run}/network"),
        outputs=directory("{root}/encoders/best/{run}/outputs"),
        lessons="{root}/encoders/best/{run}/lessons.npz",
    log:
        "{root}/logs/train_teacher/{run}.log",
    benchmark:
        "{root}/logs/train_teacher/{run}.tsv"
    conda:
        ENVIRONMENT
    threads: workflow.cores
    params:
        call="encoder.train:train_teacher",
        settings=lambda wildcards: {
            "texts": texts_of(wildcards.run),
            "training": training_of(config, BEST, wildcards.run),
            "lesson_windows": lesson_windows(wildcards),
            "seed": run_seed(wildcards),
        },
    script:
        STEP


rule distil_encoder:
    """One run of the bundled recipe, taught by the same run of the best model."""
    input:
        start=starting_network(BUNDLED),
        lessons="{root}/encoders/best/{run}/lessons.npz",
    output:
        network=directory("{root}/encoders/bundled/{run}/network"),
    log:
        "{root}/logs/distil_encoder/{run}.log",
    benchmark:
        "{root}/logs/distil_encoder/{run}.tsv"
    wildcard_constraints:
        run=one_of(RUNS if DISTILLED else []),
    conda:
        ENVIRONMENT
    threads: workflow.cores
    params:
        call="encoder.train:distil",
        settings=student_settings,
    script:
        STEP


rule fine_tune_encoder:
    """One run of the bundled recipe, taught by the labels themselves."""
    input:
        text_files("corpus", "folds"),
        start=starting_network(BUNDLED),
    output:
        network=directory("{root}/encoders/bundled/{run}/network"),
    log:
        "{root}/logs/fine_tune_encoder/{run}.log",
    benchmark:
        "{root}/logs/fine_tune_encoder/{run}.tsv"
    wildcard_constraints:
        run=one_of([] if DISTILLED else RUNS),
    conda:
        ENVIRONMENT
    # The general runs follow one another. The others are faster side by side.
    threads: lambda wildcards: workflow.cores if kind_of(wildcards.run) == GENERAL else 1
    params:
        call="encoder.train:fine_tune",
        settings=lambda wildcards: student_settings(wildcards) | {"texts": texts_of(wildcards.run)},
    script:
        STEP


rule read_texts:
    """The 8-bit network's outputs for unseen words."""
    input:
        text_files("corpus", "folds"),
        network="{root}/encoders/bundled/{run}/network",
    output:
        outputs=directory("{root}/encoders/bundled/{run}/outputs"),
    log:
        "{root}/logs/read_texts/{run}.log",
    benchmark:
        "{root}/logs/read_texts/{run}.tsv"
    conda:
        ENVIRONMENT
    params:
        call="encoder.scoring:read_texts",
        settings=lambda wildcards: {
            "texts": texts_of(wildcards.run),
            "overlap": config["encoders"][BUNDLED]["overlap"],
        },
    script:
        STEP


rule calibrate_model:
    """One run's calibration and its fusion with prosody."""
    input:
        text_files("corpus", "folds", "prosody"),
        outputs="{root}/encoders/{size}/{run}/outputs",
    output:
        description=directory("{root}/encoders/{size}/{run}/description"),
    log:
        "{root}/logs/calibrate_model/{size}/{run}.log",
    benchmark:
        "{root}/logs/calibrate_model/{size}/{run}.tsv"
    conda:
        ENVIRONMENT
    params:
        call="encoder.calibrate:calibrate_model",
        settings=lambda wildcards: {
            "texts": encoders.tested_texts(config, wildcards.run),
            "encoder": config["encoders"][wildcards.size]["pretrained"],
            "overlap": config["encoders"][wildcards.size]["overlap"],
            "threshold": config["encoders"]["threshold"],
            "clause_shares": config["encoders"]["clause_shares"],
            "seed": run_seed(wildcards),
        },
    script:
        STEP


rule predict_tests:
    """One run's predictions for its test words."""
    input:
        text_files("corpus", "folds", "prosody"),
        outputs="{root}/encoders/{size}/{run}/outputs",
        description=lambda wildcards: (
            [] if wildcards.run in encoders.random_runs(config) else rules.calibrate_model.output.description
        ),
    output:
        predictions=directory("{root}/encoders/{size}/{run}/predictions"),
    log:
        "{root}/logs/predict_tests/{size}/{run}.log",
    benchmark:
        "{root}/logs/predict_tests/{size}/{run}.tsv"
    conda:
        ENVIRONMENT
    params:
        call="encoder.predict:predict_tests",
        settings=lambda wildcards: {
            "texts": encoders.tested_texts(config, wildcards.run),
            "seed": run_seed(wildcards),
        },
    script:
        STEP


rule predict_with_word_cues:
    """The baseline for boundaries from text."""
    input:
        text_files("corpus", "folds"),
    output:
        predictions=directory("{root}/encoders/word_cues/{run}/predictions"),
    log:
        "{root}/logs/predict_with_word_cues/{run}.log",
    benchmark:
        "{root}/logs/predict_with_word_cues/{run}.tsv"
    conda:
        ENVIRONMENT
    params:
        call="encoder.word_cues:predict_with_word_cues",
        settings=lambda wildcards: {"families": encoders.baseline_texts(wildcards.run)},
    script:
        STEP


rule assemble_model:
    """A folder that --model takes. The package ships a copy of the bundled one."""
    input:
        network="{root}/encoders/{size}/release/network",
        description="{root}/encoders/{size}/release/description",
    output:
        model=directory("{root}/models/{size}"),
    log:
        "{root}/logs/assemble_model/{size}.log",
    benchmark:
        "{root}/logs/assemble_model/{size}.tsv"
    wildcard_constraints:
        root=PAPERS,
    conda:
        ENVIRONMENT
    params:
        call="encoder.calibrate:assemble_model",
    script:
        STEP


rule write_benchmarks:
    """Both models on every test."""
    input:
        sorted({str(Path(file).parent) for row in benchmark_rows(config) for file in row["files"]}),
    output:
        table="{root}/benchmarks.csv",
    log:
        "{root}/logs/write_benchmarks.log",
    benchmark:
        "{root}/logs/write_benchmarks.tsv"
    wildcard_constraints:
        root=PAPERS,
    conda:
        ENVIRONMENT
    params:
        call="evaluation.benchmarks:write_benchmarks",
        settings={
            "rows": benchmark_rows(config),
            "threshold": config["encoders"]["threshold"],
            "seed": config["seed"],
        },
    script:
        STEP
