rule fetch_encoder:
    """A pretrained encoder, with only the pieces that Portuguese and English need."""
    input:
        corpora=expand("{{root}}/corpora/{corpus}/text", corpus=encoders.PUNCTUATED_CORPORA),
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
            "layers": config["encoders"][wildcards.size]["layers"],
            "pieces": config["encoders"]["pieces"],
        },
    script:
        STEP


rule prepare_written:
    """The model-written narratives of one language."""
    input:
        files=lambda wildcards: sorted(
            map(str, PROJECT.glob(f"resources/narratives/{wildcards.language}/*.txt"))
        ),
    output:
        corpus=directory("{root}/corpora/written_{language}/text"),
    log:
        "{root}/logs/prepare_written/{language}.log",
    benchmark:
        "{root}/logs/prepare_written/{language}.tsv"
    conda:
        ENVIRONMENT
    params:
        call="corpora.written:prepare_written",
        settings=lambda wildcards: {"language": wildcards.language},
    script:
        STEP


rule fine_tune_encoder:
    """One run of either model, taught by the labels."""
    input:
        text_files("corpus", "folds"),
        start=lambda wildcards: f"{run_folder(wildcards.size, encoders.run_before(wildcards.size, wildcards.run))}/network",
    output:
        network=directory("{root}/encoders/{size}/{run}/network"),
    log:
        "{root}/logs/fine_tune_encoder/{size}/{run}.log",
    benchmark:
        "{root}/logs/fine_tune_encoder/{size}/{run}.tsv"
    conda:
        ENVIRONMENT
    params:
        call="encoder.train:fine_tune",
        settings=lambda wildcards: {
            "texts": texts_of(wildcards.run),
            "training": training_of(config, wildcards.size, wildcards.run),
            "seed": run_seed(wildcards),
        },
    script:
        STEP


rule write_lessons:
    """What the best model's general run says of the general texts."""
    input:
        text_files("corpus", run=GENERAL),
        teacher="{root}/encoders/best/general/network",
    output:
        lessons="{root}/encoders/best/general/lessons.npz",
    log:
        "{root}/logs/write_lessons.log",
    benchmark:
        "{root}/logs/write_lessons.tsv"
    conda:
        ENVIRONMENT
    threads: workflow.cores
    params:
        call="encoder.lessons:write_lessons",
        settings={
            "texts": texts_of(GENERAL),
            "windows": DISTILLATION["schedule"]["steps"] * DISTILLATION["schedule"]["batch_windows"],
            "eight_bits": config["encoders"][BEST]["eight_bits"],
            "seed": config["seed"] + len(RUNS),
        },
    script:
        STEP


rule distil_encoder:
    """The bundled model's general run, taught by the best model."""
    input:
        start="{root}/encoders/bundled/punctuation/network",
        lessons="{root}/encoders/best/general/lessons.npz",
    output:
        network=directory("{root}/encoders/bundled/general/network"),
    log:
        "{root}/logs/distil_encoder.log",
    benchmark:
        "{root}/logs/distil_encoder.tsv"
    conda:
        ENVIRONMENT
    params:
        call="encoder.train:distil",
        settings={"training": DISTILLATION, "seed": config["seed"]},
    script:
        STEP


ruleorder: distil_encoder > fine_tune_encoder


rule read_texts:
    """The stored network's outputs for unseen words."""
    input:
        text_files("corpus", "folds"),
        network="{root}/encoders/{size}/{run}/network",
    output:
        outputs=directory("{root}/encoders/{size}/{run}/outputs"),
    log:
        "{root}/logs/read_texts/{size}/{run}.log",
    benchmark:
        "{root}/logs/read_texts/{size}/{run}.tsv"
    conda:
        ENVIRONMENT
    params:
        call="encoder.scoring:read_texts",
        settings=lambda wildcards: {
            "texts": encoders.tested_texts(config, wildcards.run),
            "overlap": config["encoders"][wildcards.size]["overlap"],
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
            "is_released": wildcards.run == RELEASE,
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
        sorted({str(Path(file).parent) for row in BENCHMARK_ROWS for file in row["files"]}),
        networks=benchmarked_networks,
    output:
        page=shown("{root}/benchmarks.html", "benchmarks", "benchmarks", "1. The table"),
        table=shown("{root}/benchmarks.csv", "benchmarks", "benchmarks", "2. The table as CSV"),
        curves=shown(
            "{root}/encoders/learning_curves",
            topic="benchmarks",
            caption="encoder_curves",
            label="3. Learning curves, {name}",
            pictures="{name}.png",
        ),
    log:
        "{root}/logs/write_benchmarks.log",
    benchmark:
        "{root}/logs/write_benchmarks.tsv"
    wildcard_constraints:
        root=PAPERS,
    conda:
        ENVIRONMENT
    params:
        call="evaluation.benchmark_figures:report_benchmarks",
        settings={
            "rows": BENCHMARK_ROWS,
            "title": TOPICS["benchmarks"],
            "threshold": config["encoders"]["threshold"],
            "seed": config["seed"],
        },
    script:
        STEP


rule write_clinical_tables:
    """The bundled recipe's error in sentence length, and its F1 after a review."""
    input:
        sorted({str(Path(file).parent) for files in NARRATIVE_PREDICTIONS.values() for file in files}),
    output:
        lengths="{root}/sentence_length.csv",
        review="{root}/review.csv",
    log:
        "{root}/logs/write_clinical_tables.log",
    benchmark:
        "{root}/logs/write_clinical_tables.tsv"
    wildcard_constraints:
        root=PAPERS,
    conda:
        ENVIRONMENT
    params:
        call="evaluation.clinical:write_clinical_tables",
        settings={
            "predictions": NARRATIVE_PREDICTIONS,
            "threshold": config["encoders"]["threshold"],
            "seed": config["seed"],
        },
    script:
        STEP
