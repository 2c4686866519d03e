"""The papers, the demo and a user's own corpora, each with its folder of results."""

from pathlib import Path

from cesura.plan.records import Corpus, Dataset, Importance, Study, Transfer, folder_corpus
from cesura.plan.settings import Settings, as_path, refuse_settings

PAPERS, DEMO = "results", "results/demo"

# What the papers' study keeps in results/, beside the folders of users' corpora.
_TAKEN_NAMES = {
    "encoders",
    "models",
    "written_pt",
    "written_en",
    "studies",
    "demo",
    "corpora",
    "datasets",
    "transfers",
    "importance",
    "dictionaries",
    "logs",
    "cache",
}


def plan_studies(settings: Settings, sample: Path) -> dict[str, Study]:
    """Each study by its folder, from settings that have passed the schema."""
    audio, own = settings["cinderella_audio"], settings["corpora"] or {}
    studies = {PAPERS: _papers(as_path(audio) if audio else None), DEMO: _demo(sample)}
    taken = _TAKEN_NAMES.union(*(study.corpora for study in studies.values()))
    problems = [
        f"corpora.{name}: Cesura uses this name. Choose another." for name in own if name.lower() in taken
    ]
    studies |= {f"{PAPERS}/{name}": _own(name, entry) for name, entry in own.items()}
    spoken = [
        name
        for study in studies.values()
        for name, corpus in study.corpora.items()
        if corpus.folder or not corpus.no_audio
    ]
    problems += [
        f"alignment.pretrained.{name}: no corpus with audio has this name. Use {', '.join(spoken)}."
        for name in settings["alignment"]["pretrained"] or {}
        if name not in spoken
    ]
    refuse_settings(problems)
    return studies


def _papers(cinderella_audio: Path | None) -> Study:
    private = "Cinderella's audio is not public. If you have it, set cinderella_audio."
    cinderella = "The public Cinderella files have 2,066 boundaries, where the paper counts 1,843."
    constitution = "Not the paper's recording: one reader, split by article"
    dog = "Our Dog Story set is larger than the paper's 6 CTL and 4 MCI narratives."
    groups = ("ctl", "mci", "ad")
    tested = ("cinderella_ctl", "cinderella_mci", "constitution_l", "constitution_s")
    return Study(
        corpora={
            "cinderella": Corpus(
                "pt", "cinderella", audio=cinderella_audio, no_audio="" if cinderella_audio else private
            ),
            "dog": Corpus("pt", "dog", no_audio="The Dog Story's audio is not public."),
            "constitution": Corpus("pt", "constitution"),
            "librispeech": Corpus("en", "librispeech"),
            "timit": Corpus("en", "timit", aligner_from="librispeech"),
            "switchboard": Corpus("en", "switchboard", no_audio="Switchboard's audio is not free."),
            "osce": Corpus("en", "osce"),
            **{name: Corpus("pt", name, no_audio="It comes without audio.") for name in ("mupe", "nurc")},
            **{
                name: Corpus("en", name, no_audio="It comes without audio.")
                for name in ("iwslt", "swda", "earnings22", "earnings22_text", "osce_text")
            },
        },
        datasets={
            "cinderella": Dataset("cinderella"),
            **{f"cinderella_{group}": Dataset("cinderella", group, note=cinderella) for group in groups},
            **{f"dog_{group}": Dataset("dog", group, note=dog) for group in groups},
            "constitution_l": Dataset(
                "constitution", split_by="document", note=f"{constitution}. The paper has 357 texts."
            ),
            "constitution_s": Dataset(
                "constitution",
                split_by="document",
                long_documents_only=True,
                note=f"{constitution}, with those of more than 12 sentences. The paper has 60 texts.",
            ),
        },
        table3=tested,
        table4=tested,
        table5={
            "constitution": Transfer(("constitution_l",), ("cinderella_ctl", "cinderella_mci")),
            "cinderella": Transfer(("cinderella_ctl", "cinderella_mci"), ("dog_ctl", "dog_mci", "dog_ad")),
        },
        importance=Importance(
            "switchboard", ("2450", "3817", "4531"), "The release has 24,953 scored words."
        ),
    )


def _demo(sample: Path) -> Study:
    note = "The sample's text and speech are synthetic: this is not a result."
    corpora = {f"sample_{name}": folder_corpus(sample / name, name[:2]) for name in ("pt", "en", "pt_retold")}
    scores = Corpus("en", scores=sample / "importance.csv", no_audio="It is text only.")
    return Study(
        corpora=corpora | {"sample_scores": scores},
        datasets={name: Dataset(name, note=note) for name in corpora},
        table3=("sample_pt", "sample_en"),
        table4=("sample_pt",),
        table5={"sample_pt": Transfer(("sample_pt",), ("sample_pt_retold",))},
        importance=Importance(
            "sample_scores", ("9", "10"), "The sample's scores are model-labelled: this is not a result."
        ),
    )


def _own(name: str, entry: Settings) -> Study:
    if "scores" in entry:
        corpus = Corpus(entry["language"], scores=as_path(entry["scores"]), no_audio="It is text only.")
        return Study({name: corpus}, importance=Importance(name, tuple(entry.get("held_out") or ())))
    corpus = folder_corpus(as_path(entry["folder"]), entry["language"], entry)
    datasets = {f"{name}_{group}": Dataset(name, group) for group in corpus.reading["groups"]} or {
        name: Dataset(name)
    }
    return Study(
        {name: corpus}, datasets, table3=tuple(datasets), table4=tuple(datasets), adapted=tuple(datasets)
    )
