"""Where the public corpora come from, and getting a verified copy of one."""

import hashlib
import os
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from cesura.corpora.listing import is_audio, is_litter
from cesura.errors import CesuraError

DEFAULT_MIRROR = "https://github.com"

DICTIONARIES = {
    "pt": "dictionary/portuguese/brazil_mfa/portuguese_brazil_mfa.dict",
    "en": "dictionary/english/us_mfa/english_us_mfa.dict",
}
"""Each language's pronunciations, as a path in the source "mfa-dictionaries"."""

_SCORED_CONVERSATIONS = (
    "2005 2191 2222 2348 2450 2565 2636 2710 2886 3044 3083 3203 3301 3324 3601 3817 4010 4021 4320 4400 "
    "4531 4721"
)
SCORED_CONVERSATIONS = _SCORED_CONVERSATIONS.split()
OSCE_WITH_AUDIO = ("CAR0001", "CAR0002", "CAR0003", "CAR0004", "GAS0001", "GAS0002", "GAS0007", "MSK0001")
_EARNINGS_CALLS = (
    "4329526 4351517 4420696 4423872 4426736 4430051 4443920 4446796 4449269 4450488 4453085 4461799 4462231 "
    "4463259 4466399 4466797 4467079 4468654 4468919 4469088 4469184 4469528 4469590 4469669 4469836 4470253 "
    "4470570 4470684 4471586 4471606 4471809 4472895 4473238 4473837 4474506 4474955 4479524 4479741 4481221 "
    "4481766"
)
_LIBRISPEECH_CHAPTERS = (
    "61-70970 121-127105 237-134500 260-123288 908-31957 1089-134691 1221-135766 1284-1180 1320-122612 "
    "1995-1837 2830-3979 2961-961 3570-5694 4077-13754 4446-2275 4970-29093 4992-41797 5105-28240 "
    "5142-36377 5683-32879 6930-75918 7021-85628 7127-75946 7176-88083 8224-274384 8463-294825 8555-284447"
)


@dataclass(frozen=True)
class Source:
    title: str
    repository: str
    commit: str
    patterns: tuple[str, ...]
    """The files that are read, as globs that git and pathlib understand alike."""
    digest: str
    """What compute_digest gives for a true copy."""
    may_be_repacked: bool = False
    """A copy may be rearranged and its audio re-encoded, so the digest covers its transcripts only.

    A download is then verified by its commit alone.
    """

    def files(self, root: Path) -> list[Path]:
        found = {path for pattern in self.patterns for path in root.glob(pattern) if path.is_file()}
        return sorted(path for path in found if not is_litter(path.relative_to(root)))


# A source's name is also its folder in CESURA_DATA.
SOURCES = {
    "dnlt-bp": Source(
        title="the Cinderella and Dog Story narratives",
        repository="nilc-nlp/DNLT-BP",
        commit="d0531a9d3cdb2308bca9a578a28ef75d9c29a56d",
        patterns=("Cinderella/*/*.txt", "Dog/*/*.txt"),
        digest="ee2bb8b65bfd5c61f70f61864098329760eb0b5a0de8ab5ef0add9974881b7e4",
    ),
    "constitution-text": Source(
        title="the text of the Brazilian constitution",
        repository="abjur/constituicao",
        commit="c56edd96ad5371ad29d001774a3ec8094feed99a",
        patterns=("CSV/20100713_EMC65_EMC66.csv",),
        digest="a5d9d82bdd5efe00476c960805c78c6d173c6caa38782007383832cf7794d250",
    ),
    "constitution-audio": Source(
        title="the Brazilian constitution read aloud",
        repository="rafaelmaia8384/constituicao-em-audio-android",
        commit="55249318818d8f3d07a1a75f1effceb2afa87e1f",
        patterns=("app/src/main/assets/Preambulo.ogg", "app/src/main/assets/Titulo [1-9] Art *.ogg"),
        digest="d1499a5ca27f248650074171c75069a73512d1f7f119dca71ccced513fbaa5f4",
    ),
    "librispeech/utterances": Source(
        title="LibriSpeech utterances",
        repository="MontrealCorpusTools/librispeech-demo",
        commit="3f226b2e1629aab7b755aa4ba42e3a0c10c8b216",
        patterns=("**/19-*-*.*", "**/26-*-*.*", "**/27-*-*.*"),
        digest="5148cbda9435b0f114d8b57b7265f82a4c1629d5b207699f3a5083330c3162e6",
        may_be_repacked=True,
    ),
    "librispeech/chapters": Source(
        title="LibriSpeech chapters",
        repository="langtern/librispeech-test-en",
        commit="aa69814de02d7d9eca5e61456c8fee8a0e85dd92",
        patterns=tuple(f"**/{chapter}.*" for chapter in _LIBRISPEECH_CHAPTERS.split()),
        digest="cdc2e11fbfccfb88b2192e14dc2ec9868dd1733a8c94e7bb7e7afff1cb18d2eb",
        may_be_repacked=True,
    ),
    "timit": Source(
        title="the TIMIT sample",
        repository="nltk/nltk",
        commit="f3715510a7995c2dc51248c9ca5c6d10cc4efc3e",
        patterns=("corpora/timit/dr[1357]-*/*.wav", "corpora/timit/dr[1357]-*/*.wrd"),
        digest="f3e0c5313519cf0b0fedd132b986c1428db37a80beaa5f636eda2e34f85963e0",
    ),
    "word-importance": Source(
        title="the word importance scores",
        repository="akhteramin/ContextualizedWordImportancePrediction",
        commit="d1ab592c429c057d5f5b3d9fe7b7aa1d0023c5cb",
        patterns=("wimp_corpus.zip",),
        digest="92087b5b185a84d8f710624b3ad2bd3f5ad4a08e8040f36eaed14afb1776feed",
    ),
    "switchboard": Source(
        title="ISIP's Switchboard transcripts",
        repository="ErikEkstedt/VoiceActivityProjection",
        commit="f39a78b23a6dccdbedd106e00b48c410b8739f5d",
        patterns=tuple(
            f"dataset_swb/swb_ms98_transcriptions/{number[:2]}/{number}/sw*.text"
            for number in SCORED_CONVERSATIONS
        ),
        digest="4fa38d475c61565d4f1a9aab6e93cba8953124e7b7ffe3a358032abd7649d567",
    ),
    "fusion-2019": Source(
        title="Kafle's 2019 word importance predictions",
        repository="SushantKafle/feature-fusion-word-importance",
        commit="c75355f43f593f04263f9d339b44e6a145f5041a",
        patterns=("saved_models/attn-fuse_tanh_lf_0.800000_3/prediction_da.csv",),
        digest="6ec1244a0467d9447718cbffb3c7748219c4d47dccbb2cd44db957f967894c15",
    ),
    "mupe": Source(
        title="the MuPe life-story interviews",
        repository="nilc-nlp/asr-punctuation-evaluation",
        commit="8a190ced428e9208840c07da71d0852c11670aa3",
        patterns=("manual_transcriptions/*.txt",),
        digest="e98cf8849154d5087a5dc739d5c38a6ba27b0b100da8fcd512ad81349a3b12f3",
    ),
    "nurc": Source(
        title="two NURC-SP recordings with prosodic boundaries",
        repository="nilc-nlp/ProsSegue",
        commit="9eaeeee0ca6df272bbff6dfd60e500cd22663a1e",
        patterns=(
            "Data/NURC/SP_DID_242_segmentado/SP_DID_242.TextGrid",
            "Data/NURC/SP_DID_242_segmentado/SP_DID_242_concatenated.TextGrid",
            "Data/NURC/SP_EF_156_segmentado/SP_EF_156.TextGrid",
            "Data/NURC/SP_EF_156_segmentado/SP_EF_156_concatenated.TextGrid",
        ),
        digest="97c2a56c002b486a4a2173b9d252dbd2c40348c9ba504832700ba6c2f9158b29",
    ),
    "iwslt": Source(
        title="the IWSLT punctuation sets",
        repository="xashru/punctuation-restoration",
        commit="0f32a37cc4db37a818eb22560b31010c67a63a56",
        patterns=("data/en/dev2012", "data/en/test2011", "data/en/test2011asr"),
        digest="67c16a5d45ad31cc57d326c493be47143957b6945b1179d7b8dd3b677a2fcf83",
    ),
    "swda": Source(
        title="the Switchboard Dialogue Act transcripts",
        repository="NathanDuran/Switchboard-Corpus",
        commit="2aec5da98f15808d578c83328b871907b9d31f05",
        patterns=("swda_data/train/*.txt", "swda_data/val/*.txt", "swda_data/test/*.txt"),
        digest="ac1d48b7c841728c9c2c1bdf5c75679bbb71beb245009082b39f5119c2624e5d",
    ),
    "earnings22": Source(
        title="the Earnings-22 calls",
        repository="revdotcom/speech-datasets",
        commit="2f1a8f00bc2bd72e57a459c7ac8dae4041e3e078",
        patterns=tuple(
            f"earnings22/transcripts/force_aligned_nlp_references/{call}.aligned.nlp"
            for call in _EARNINGS_CALLS.split()
        ),
        digest="a4d45b6eba5670bf45e905acf2fa6055b04aeb427dc65e05ec9bfc2c200b5e67",
    ),
    "osce-text": Source(
        title="the transcripts of the OSCE medical interviews",
        repository="ovaisq/LLM-MedBillingForecast",
        commit="08d313667aae14817afce8cf6e87ae2ae97377a1",
        patterns=("MedData/Clean Transcripts/*.txt",),
        digest="9a7d7c6686de5d67f1bce498ad724f0ce34212eba79724b08d78d882d5ee71fc",
    ),
    "osce-audio": Source(
        title="eight recordings of the OSCE medical interviews",
        repository="Umanagendra-M/scribex",
        commit="b51e50ce21d261a71eaa5b626282390fa3df69ac",
        patterns=tuple(f"data/captured_audio/{name}.mp3" for name in OSCE_WITH_AUDIO),
        digest="e9b426f9588c7ee64355aee27e926760eb0500d7e7b50d7c80b1a05b6662c16e",
    ),
    "dom-casmurro-audio": Source(
        title="a chapter of Dom Casmurro read aloud",
        repository="BrunaDev/AudioBook-Dom-Casmurro",
        commit="7bfb9cd7f0cecf84d4b61787c613ab71c86213f9",
        patterns=("IntensivaoJS/books/dom-casmurro/25.mp3",),
        digest="e93c536c1bbff91358f562383871840c7729c9032dc64a6251ef4b38ad7f376f",
    ),
    "dom-casmurro-text": Source(
        title="the text of a chapter of Dom Casmurro",
        repository="renanfochetto/dom-casmurro-audiobook",
        commit="4046695cf6de6241cdb9d896a6d740c509d7708f",
        patterns=("src/assets/texts/secao25.txt",),
        digest="929d4ceb69dc8f43c1f4f6b1710d23e0fdf02406fc886ebdd9ce678330e7fb89",
    ),
    "asr-ratings": Source(
        title="people's ratings of four recognisers",
        repository="thennal10/asr-metric-evaluation",
        commit="de253c579821fe6ab9eb9ee7a6d1e767e7ef826d",
        patterns=("survey/survey_english.csv", "transcriptions/en/ground.txt"),
        digest="f88b0c0f815b1a0b70ab392aa13b2a0e5c8bde90d08640eb9de8393c3e450908",
    ),
    "mfa-dictionaries": Source(
        title="Montreal Forced Aligner's dictionaries",
        repository="MontrealCorpusTools/mfa-models",
        commit="02e50ad38e0eb0abe00d5c3d46b22513f0b41c4c",
        patterns=tuple(DICTIONARIES.values()),
        digest="61f1638f81a09e5451afa38fcaaf68a54a22073661f81fbd5c3c2a35f0f511e0",
    ),
}


def fetch_source(*, name: str, data_folder: Path | None, downloads: Path, mirror: str) -> Path:
    """The root of a verified copy. With a `data_folder`, nothing is ever downloaded."""
    source = SOURCES[name]
    if data_folder is not None:
        root = data_folder / name
        if not source.files(root):
            raise _unavailable(name, f"{root} does not hold it, and CESURA_DATA forbids downloads.")
        if compute_digest(source, root) != source.digest:
            raise _unavailable(name, _describe_difference(source, root))
        return root

    root = downloads / f"{name.replace('/', '-')}-{source.commit[:12]}"
    if not root.exists():
        _download(name, f"{mirror.rstrip('/')}/{source.repository}", root)
    elif not _is_true_download(source, root):
        raise CesuraError(f"{_describe_difference(source, root)} Delete that folder to download it again.")
    return root


def fetch_files(name: str, data_folder: Path | None, downloads: Path, mirror: str) -> list[Path]:
    """The verified files of a source."""
    root = fetch_source(name=name, data_folder=data_folder, downloads=downloads, mirror=mirror)
    return SOURCES[name].files(root)


def compute_digest(source: Source, root: Path) -> str:
    """One SHA-256 of the names and contents of the files that are read."""
    named = {path.relative_to(root).as_posix(): path for path in source.files(root)}
    if source.may_be_repacked:
        named = {path.name: path for path in named.values() if not is_audio(path)}
    lines = (
        f"{hashlib.sha256(path.read_bytes()).hexdigest()} {name}\n" for name, path in sorted(named.items())
    )
    return hashlib.sha256("".join(lines).encode()).hexdigest()


def _download(name: str, url: str, root: Path) -> None:
    source = SOURCES[name]
    root.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=root.parent, prefix=".partial-") as scratch:
        checkout = Path(scratch, "checkout")
        checkout.mkdir()
        try:
            _check_out(source, url, checkout)
        except subprocess.CalledProcessError as error:
            raise _unavailable(name, f"Downloading it from {url} failed: {error.stderr.strip()}") from None
        if not _is_true_download(source, checkout):
            raise _unavailable(name, f"The files from {url} are not the pinned ones.")
        try:
            checkout.rename(root)
        except OSError:
            # Another job may have finished the same download first.
            if not root.exists():
                raise


def _check_out(source: Source, url: str, folder: Path) -> None:
    """Fetches only the files that are read. Git checks each against the commit's hash."""
    # A git hook's own variables would point these commands at the user's repository.
    environment = {
        key: value
        for key, value in os.environ.items()
        if key not in {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"}
    }
    for command in [
        ["init", "--quiet"],
        ["config", "core.autocrlf", "false"],
        ["config", "http.lowSpeedLimit", "1"],
        ["config", "http.lowSpeedTime", "60"],
        ["remote", "add", "--", "origin", url],
        ["sparse-checkout", "set", "--no-cone", *(f"/{pattern}" for pattern in source.patterns)],
        ["fetch", "--quiet", "--depth=1", "--filter=blob:none", "origin", source.commit],
        ["checkout", "--quiet", source.commit],
    ]:
        subprocess.run(
            ["git", *command],
            cwd=folder,
            env=environment | {"GIT_TERMINAL_PROMPT": "0"},
            check=True,
            capture_output=True,
            text=True,
        )
    shutil.rmtree(folder / ".git")


def _is_true_download(source: Source, root: Path) -> bool:
    return (
        bool(source.files(root)) if source.may_be_repacked else compute_digest(source, root) == source.digest
    )


def _describe_difference(source: Source, root: Path) -> str:
    count = len(source.files(root))
    return f"The {count} files in {root} are not the pinned ones: some are changed, missing or extra."


def _unavailable(name: str, cause: str) -> CesuraError:
    source = SOURCES[name]
    return CesuraError(
        f"This needs {source.title} ({name}). {cause}\n"
        f"Get it from {DEFAULT_MIRROR}/{source.repository} at commit {source.commit}, "
        f"put that repository's files in FOLDER/{name}, and set CESURA_DATA=FOLDER.\n"
        "The sample needs no download: ./run snakemake --cores 8"
    )
