# The plan, and the look-ups in it that rules need.

import re
import sys
from dataclasses import asdict
from itertools import filterfalse
from pathlib import Path

from joblib import cpu_count

from cesura.cache import fingerprint
from cesura.corpora.listing import is_audio
from cesura.errors import CesuraError
from cesura.plan.networks import network_settings
from cesura.plan.rows import TEXT_MODEL, table_rows
from cesura.plan.settings import as_path, check_settings
from cesura.plan.studies import DEMO, PAPERS, plan_studies

PROJECT = Path(workflow.basedir)
ENVIRONMENT = str(PROJECT / "envs/cesura.yaml")
STEP = str(PROJECT / "workflow/scripts/step.py")
TOPICS = {
    "table3": "Table 3, boundaries by features",
    "table4": "Table 4, boundaries by method",
    "table5": "Table 5, boundaries on other corpora",
    "adapted": "The adapted model",
    "alpha": "α curves",
    "importance": "Word importance",
    "benchmarks": "Benchmarks of the encoders",
}

try:
    check_settings(config, PROJECT / "workflow/schemas/config.schema.yaml")
    STUDIES = plan_studies(config, PROJECT / "sample")
except CesuraError as error:
    sys.exit(str(error))

# More jobs than cores would only multiply memory and slow each other down.
if workflow.local_exec and (workflow.resource_settings.cores or 0) > cpu_count():
    workflow.global_resources["_cores"] = cpu_count()


def one_of(names):
    return "|".join(map(re.escape, names)) or "(?!)"


def corpora_with(attribute):
    return one_of(
        name
        for study in STUDIES.values()
        for name, corpus in study.corpora.items()
        if getattr(corpus, attribute)
    )


wildcard_constraints:
    root=one_of(STUDIES),
    corpus=corpora_with("language"),
    dataset=one_of(name for study in STUDIES.values() for name in study.datasets),
    language="pt|en",
    protocol="random|conversation_folds|held_out",


def targets(root):
    study = STUDIES[root]
    aligned = {study.datasets[name].corpus for name in study.table3 if not study.corpus_of(name).no_audio}
    files = [f"{table}.csv" for table in study.tables]
    files += [f"corpora/{name}/alignment_scores.csv" for name in sorted(aligned)]
    if root in (DEMO, PAPERS):
        files += [f"importance/pictures/{name}.png" for name in config["importance"]["pictures"] or {}]
    return [f"{root}/{file}" for file in files]


def study(wildcards):
    return STUDIES[wildcards.root]


def corpus_name(wildcards):
    """The corpus that a job works on, whichever wildcard leads to it."""
    if wildcards.get("dataset"):
        return study(wildcards).datasets[wildcards.dataset].corpus
    if wildcards.get("transfer"):
        return study(wildcards).datasets[study(wildcards).table5[wildcards.transfer].targets[0]].corpus
    return wildcards.get("corpus") or study(wildcards).importance.corpus


def corpus(wildcards):
    name = corpus_name(wildcards)
    if name not in study(wildcards).corpora:
        root = next(root for root, other in STUDIES.items() if name in other.corpora)
        sys.exit(f"The files of {name} are in {root}/corpora/{name}/.")
    return study(wildcards).corpora[name]


def corpus_file(name, feature=None):
    """A file of the job's corpus, or none if the job does not use `feature`."""
    return lambda wildcards: (
        f"{wildcards.root}/corpora/{corpus_name(wildcards)}/{name}"
        if feature is None or feature in wildcards.features.split("+")
        else []
    )


def state(*paths):
    """A parameter that changes with a user's files.

    They cannot be inputs: Snakemake reads braces in their names, and misses one replaced by an older one.
    """
    files = {str(path): Path(path).stat() for path in paths if path}
    return fingerprint({name: (file.st_size, file.st_mtime_ns) for name, file in files.items()})


def text_state(wildcards):
    """A recording counts by its name alone, so that replacing it retrains no text model."""
    files = corpus(wildcards).own_files()
    return fingerprint(list(map(str, files)), state(*filterfalse(is_audio, files)))


def audio_state(wildcards):
    return state(*filter(is_audio, corpus(wildcards).own_files()))


def optional_path(setting):
    return str(as_path(setting)) if setting else None


def pretrained(wildcards, kind):
    entries = config["alignment"]["pretrained"] or {}
    entry = entries.get(wildcards.corpus) or entries.get(corpus(wildcards).aligner_from, {})
    return optional_path(entry.get(kind))


def own_file(kind, argument):
    """The setting that puts a user's dictionary or model in the place of an input."""
    return lambda wildcards: {argument: path} if (path := pretrained(wildcards, kind)) else {}


def published_dictionary(wildcards):
    """Only the public corpora download MFA's dictionary unasked."""
    needed = corpus(wildcards).recipe and not pretrained(wildcards, "dictionary")
    return f"{PAPERS}/dictionaries/{corpus(wildcards).language}.dict" if needed else []


def trained_aligner(wildcards):
    trained_on = corpus(wildcards).aligner_from or wildcards.corpus
    return [] if pretrained(wildcards, "model") else f"{wildcards.root}/corpora/{trained_on}/aligner.zip"


def embeddings(wildcards):
    importance = study(wildcards).importance
    scored = importance and importance.corpus == corpus_name(wildcards)
    settings = (config["importance"] if scored else config)["embeddings"]
    file = optional_path(settings["files"][corpus(wildcards).language])
    return {"file": file, "dimensions": settings["dimensions"], "scale": settings["scale"]}


def fold_settings(wildcards):
    dataset = asdict(study(wildcards).datasets[wildcards.dataset])
    choice = {key: dataset[key] for key in ("group", "split_by", "long_documents_only")}
    return limit_folds(wildcards, config["folds"]) | choice | {"seed": config["seed"]}


def limit_folds(wildcards, settings):
    limit = config["demo"]["folds"] if wildcards.root == DEMO else settings["count"]
    return settings | {"count": min(settings["count"], limit)}


def training_settings(wildcards, settings):
    limits = config["demo"] if wildcards.root == DEMO else {}
    return {key: min(value, limits.get(key, value)) for key, value in settings.items()}


def model_settings(wildcards):
    architecture, features = wildcards.architecture, wildcards.features.split("+")
    network = training_settings(wildcards, network_settings(config["networks"], architecture, features))
    return {
        "architecture": "rcnn" if architecture == "joint" else architecture,
        "features": features,
        "settings": {"crf": config["crf"], "encoder": {}}.get(architecture, network),
        "seed": config["seed"],
    }


def models_of(system):
    """The CRF and the joint network read all features at once. The others are a lexical and a prosodic one."""
    dataset, _, name = system.rpartition("/systems/")
    architecture, _, features = name.partition("-")
    stem = f"{dataset}/models/{architecture}"
    if architecture in ("crf", "joint"):
        return {"lexical": f"{stem}-{features}"}
    lexical, prosodic, _ = features.partition("prosody")
    return {
        "lexical": f"{stem}-{lexical.rstrip('+')}" if lexical else [],
        "prosodic": f"{stem}-prosody" if prosodic else [],
    }


def system_models(wildcards):
    return models_of("{root}/datasets/{dataset}/systems/{architecture}-{features}".format(**wildcards))


def transfer_sources(kind):
    return lambda wildcards: [
        f"{wildcards.root}/datasets/{dataset}/{kind}/{TEXT_MODEL}"
        for dataset in study(wildcards).table5[wildcards.transfer].sources
    ]


def protocol_step(wildcards):
    """The function that makes a protocol's folds, and its settings."""
    held_out = {"participants": list(study(wildcards).importance.held_out)}
    name, settings = {
        "random": ("split_at_random", limit_folds(wildcards, {"count": config["importance"]["seeds"]})),
        "conversation_folds": ("assign_folds", limit_folds(wildcards, config["folds"])),
        "held_out": ("hold_out", held_out | {"tuning_share": config["folds"]["tuning_share"]}),
    }[wildcards.protocol]
    return f"evaluation.folds:{name}", settings | {"seed": config["seed"]}


def rows(wildcards):
    return table_rows(wildcards.root, study(wildcards), wildcards.get("table") or "importance")


def predictions(wildcards):
    if not getattr(study(wildcards), table := wildcards.get("table") or "importance"):
        sys.exit(
            f"{wildcards.root} has no {table}.csv. Its tables are: {', '.join(study(wildcards).tables)}."
        )
    return [row["predictions"] for row in rows(wildcards) if row["predictions"]]


def table_models(wildcards):
    """The trained models behind a table's rows."""
    systems = predictions(wildcards)
    if wildcards.table == "table5":
        sources = [name for transfer in study(wildcards).table5.values() for name in transfer.sources]
        systems = [f"{wildcards.root}/datasets/{name}/systems/{TEXT_MODEL}" for name in sources]
    return list(dict.fromkeys(model for system in systems for model in models_of(system).values() if model))


def benchmarked_networks(wildcards):
    return [
        f"{run_folder(size, run)}/network"
        for size in config["encoders"]["benchmarked"]
        for run in RUNS
        if run != encoders.PUNCTUATION or run == encoders.run_before(size, GENERAL)
    ]


def heading(topic):
    """A title and menu entry of the report. It becomes a reStructuredText target, so it takes no colon."""

    def of_job(wildcards):
        names = {PAPERS: "", DEMO: "Synthetic demo – "}
        whose = names.get(wildcards.root, f"Corpus {Path(wildcards.root).name} – ")
        return whose + TOPICS[topic.format(**wildcards)]

    return of_job


def shown(path, topic, caption, label, pictures=None):
    """Puts a file into the report, or the `pictures` of a folder."""
    return report(
        directory(path) if pictures else path,
        caption=str(PROJECT / f"workflow/report/{caption}.rst"),
        category=heading(topic),
        labels={"Item": label},
        patterns=[pictures] if pictures else [],
    )
