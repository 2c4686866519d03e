"""Real MFA and Kaldi, trained on the sample and tried on new speech whose word times espeak reports."""

import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import soundfile
import soxr
import textgrid

from cesura.alignment.check import check_recordings
from cesura.alignment.dictionary import read_dictionary, save_dictionary
from cesura.alignment.mfa import train_with_mfa
from cesura.alignment.network_training import train_bundled_aligner
from cesura.corpus import read_corpus, write_corpus
from cesura.errors import CesuraError
from cesura.files import read_table
from cesura.hearing import hear
from cesura.prosody.measure import measure_prosody
from cesura.transcript import Word
from spoken import ASIDE, PAUSE_SECONDS, RATE, STORY, Aligner, speak, table, trained_on_sample, unspoken


def as_if_typed_otherwise(transcript):
    words = tuple(
        replace(
            word,
            text=f"{word.text.swapcase()}?",
            boundary=n % 3 == 0,
            document=f"{n // 4}",
            speaker=f"{n // 9}",
        )
        for n, word in enumerate(transcript.words)
    )
    return replace(transcript, words=words)


def errors_in_seconds(found, transcript):
    true = np.array([(word.start, word.end) for word in transcript.words], dtype=float)
    return np.abs(found[["start", "end"]].to_numpy() - true)


def assert_timed_as_spoken(found, transcript):
    assert found["start"].notna().tolist() == [word.start is not None for word in transcript.words]
    assert np.nanmean(errors_in_seconds(found, transcript)) < 0.025
    assert np.nanmax(errors_in_seconds(found, transcript)) < 0.2


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOME", str(folder))
        patch.setenv("MFA_ROOT_DIR", str(folder / "MFA"))
        yield folder


@pytest.fixture(scope="module")
def aligner(tmp_path_factory, home):
    return trained_on_sample(tmp_path_factory.getbasetemp())


@pytest.fixture(scope="module")
def story(tmp_path_factory):
    return speak(STORY, tmp_path_factory.mktemp("story") / "007.wav")


def test_the_corpus_that_was_trained_on_is_aligned(aligner, tmp_path):
    assert aligner.align(read_corpus(aligner.corpus), tmp_path)["start"].notna().mean() > 0.99


def test_new_speech_is_timed_as_spoken(aligner, story, tmp_path):
    assert_timed_as_spoken(aligner.align([story], tmp_path), story)
    assert table(tmp_path, "recordings")["status"].tolist() == ["ok"]


def test_a_long_recording_does_not_drift_where_sentences_repeat(aligner, tmp_path):
    long = speak(STORY * 12, tmp_path / "long.wav")
    assert_timed_as_spoken(aligner.align([long], tmp_path), long)


def test_the_textgrid_has_words_as_typed_and_their_phones(aligner, story, tmp_path):
    typed = replace(story, id="a/é 1.b", words=(Word('"The'), *story.words[1:]))
    found = aligner.align([typed], tmp_path)
    grid = textgrid.TextGrid.fromFile(tmp_path / "alignment" / "textgrids" / "a/é 1.b.TextGrid")
    words, phones = ([i for i in grid.getFirst(name) if i.mark] for name in ("words", "phones"))
    assert [word.mark for word in words] == [word.text for word in typed.words]
    assert [word.minTime for word in words] == found["start"].tolist()
    assert [p.mark for p in phones if words[1].minTime <= p.minTime < words[1].maxTime] == ["b", "ɔɪ"]


def test_words_that_were_never_said_have_no_times(aligner, story, tmp_path):
    padded = replace(story, words=(*story.words[:18], *unspoken(ASIDE), *story.words[18:], *unspoken(ASIDE)))
    assert_timed_as_spoken(aligner.align([padded], tmp_path), padded)
    assert table(tmp_path, "recordings")["status"].tolist() == ["partial"]


def test_an_empty_word_has_no_time(aligner, story, tmp_path):
    padded = replace(story, words=(*story.words[:3], Word(""), *story.words[3:]))
    assert_timed_as_spoken(aligner.align([padded], tmp_path), padded)


@pytest.mark.parametrize("typed_instead", ["", "my brother never liked cheese or milk very much"])
def test_untranscribed_speech_is_flagged_and_is_not_a_pause(aligner, tmp_path, typed_instead):
    said = speak([*STORY[:2], ASIDE, *STORY[2:]], tmp_path / "a.wav")
    first, after = 18, 18 + len(ASIDE.split())
    typed = replace(said, words=(*said.words[:first], *unspoken(typed_instead), *said.words[after:]))
    assert_timed_as_spoken(aligner.align([typed], tmp_path), typed)
    ((_, start, end),) = table(tmp_path, "untranscribed").itertuples(index=False)
    assert (start, end) == pytest.approx((said.words[first].start, said.words[after - 1].end), abs=0.15)

    outputs = {name: tmp_path / f"{name}.csv" for name in ("words", "vowels", "speakers")}
    inputs = {name: tmp_path / name for name in ("corpus", "alignment", "cache")}
    measure_prosody(**inputs, **outputs, threads=1)
    pauses = read_table(outputs["words"])["pause_after"]
    assert np.isnan(pauses[first - 1])
    assert pauses[7] == pytest.approx(PAUSE_SECONDS, abs=0.1)


def test_another_telling_of_the_same_story_is_a_mismatch(aligner, tmp_path, capsys):
    tellings = read_corpus(aligner.corpus)
    swapped = [replace(t, audio=tellings[n - 1].audio) for n, t in enumerate(tellings)]
    assert aligner.align(swapped, tmp_path)["start"].isna().all()
    assert set(table(tmp_path, "recordings")["status"]) == {"mismatch"}
    log = capsys.readouterr().out
    assert "01: the transcript does not match" in log
    assert "goat" not in log


def test_a_voice_that_the_model_fits_poorly_is_not_a_mismatch(aligner, story, tmp_path):
    samples, _ = soundfile.read(story.audio)
    soundfile.write(tmp_path / "telephone.wav", soxr.resample(samples, RATE, 8000), 8000)
    found = aligner.align([replace(story, audio=tmp_path / "telephone.wav")], tmp_path)
    assert found["start"].notna().mean() > 0.9
    assert np.nanmedian(errors_in_seconds(found, story)) < 0.03


def test_a_recording_without_audio_or_without_words_has_a_status(aligner, story, tmp_path):
    found = aligner.align([replace(story, audio=None), replace(story, id="b", words=())], tmp_path)
    assert len(found) == len(story.words)
    assert found["start"].isna().all()
    assert table(tmp_path, "recordings")["status"].tolist() == ["no_audio", "no_words"]


def test_the_same_seed_gives_the_same_times_whatever_the_punctuation_and_threads(aligner, tmp_path):
    transcripts = read_corpus(aligner.corpus)
    retyped = [as_if_typed_otherwise(transcript) for transcript in transcripts]
    write_corpus(retyped, tmp_path / "retyped")
    again = Aligner(tmp_path / "retyped", aligner.dictionary, tmp_path / "model.zip").train(
        tmp_path, threads=2
    )
    pd.testing.assert_frame_equal(
        again.align(retyped, tmp_path / "second", threads=2), aligner.align(transcripts, tmp_path / "first")
    )


def test_nothing_is_written_in_the_home_folder(aligner, story, home, tmp_path):
    aligner.align([story], tmp_path)
    assert not list(home.iterdir())


def test_a_users_speaker_adapted_model_and_dictionary_are_used(aligner, story, tmp_path):
    lexicon = read_dictionary(aligner.dictionary)
    numbers = {p: f"P{n}" for n, p in enumerate(sorted({p for ways in lexicon.values() for p in ways[0]}))}
    own = {word: [tuple(map(numbers.get, ways[0]))] for word, ways in lexicon.items()}
    save_dictionary(own, tmp_path / "own.dict")
    for variant, telling in zip(["m1", "m2", "f2", "m3"], read_corpus(aligner.corpus), strict=False):
        forms = [word.form for word in telling.words]
        sentences = [" ".join(forms[first : first + 5]) for first in range(0, len(forms), 5)]
        for number, sentence in enumerate(sentences):
            path = tmp_path / "pieces" / variant / f"{variant}-{number}.wav"
            speak([sentence], path, f"en-us+{variant}")
            path.with_suffix(".lab").write_text(sentence)
    small = {"subset": 0, "num_iterations": 12, "max_gaussians": 400}
    tied = {**small, "num_leaves": 200}
    recipe = {
        "features": {"use_pitch": True, "use_voicing": True},
        "training": [{"monophone": {**small, "num_iterations": 20}}, {"lda": tied}, {"sat": tied}],
    }
    topology = {phone: {"min_states": 3, "max_states": 3} for phone in list(numbers.values())[1:]}
    model = tmp_path / "own.zip"
    train_with_mfa(
        pieces=tmp_path / "pieces",
        dictionary=tmp_path / "own.dict",
        recipe=recipe,
        topology=topology,
        model=model,
    )
    with zipfile.ZipFile(model) as archive:
        assert {"own/final.alimdl", "own/lda.mat"} <= set(archive.namelist())
        assert b'"use_pitch": true' in archive.read("own/meta.json")

    found = Aligner(aligner.corpus, tmp_path / "own.dict", model).align([story], tmp_path)
    assert found["start"].notna().mean() > 0.9
    assert np.nanmedian(errors_in_seconds(found, story)) < 0.025


def test_a_network_that_is_trained_on_mfas_alignment_times_new_speech(aligner, story, tmp_path):
    aligner.align(read_corpus(aligner.corpus), tmp_path)
    train_bundled_aligner(
        corpora=[aligner.corpus],
        alignments=[tmp_path / "alignment"],
        dictionaries=[aligner.dictionary],
        aligner=tmp_path / "network",
        rounds=12,
        seed=1,
    )
    words = hear(story, tmp_path / "network").transcript.words
    found = pd.DataFrame([(word.start, word.end) for word in words], columns=["start", "end"], dtype=float)
    assert found["start"].notna().mean() > 0.9
    assert np.nanmedian(errors_in_seconds(found, story)) < 0.03


@pytest.fixture
def with_broken(story, tmp_path):
    soundfile.write(tmp_path / "silent.wav", np.zeros(RATE), RATE)
    soundfile.write(tmp_path / "short.wav", np.linspace(-1, 1, RATE // 20), RATE)
    (tmp_path / "cut.wav").write_bytes(story.audio.read_bytes()[:50000])
    names = ["silent", "short", "cut", "gone"]
    return [*(replace(story, id=name, audio=tmp_path / f"{name}.wav") for name in names), story]


ALL_CAUSES = r"(?s)4 recording.*silent: .*is silent.*short: .*50 ms.*cut: .*truncated.*gone: .*not exist"


def test_the_check_names_every_broken_recording(with_broken, tmp_path):
    write_corpus(with_broken, tmp_path / "corpus")
    with pytest.raises(CesuraError, match=ALL_CAUSES):
        check_recordings(corpus=tmp_path / "corpus", report=tmp_path / "report.csv", threads=1)


def test_the_check_reports_durations(story, tmp_path):
    write_corpus([story, replace(story, id="b", audio=None)], tmp_path / "corpus")
    check_recordings(corpus=tmp_path / "corpus", report=tmp_path / "report.csv", threads=1)
    expected = [soundfile.info(story.audio).duration, np.nan]
    np.testing.assert_allclose(read_table(tmp_path / "report.csv")["seconds"], expected)


def test_broken_recordings_are_named_together_and_finished_work_is_kept(
    aligner, story, with_broken, tmp_path
):
    with pytest.raises(CesuraError, match=ALL_CAUSES):
        aligner.align(with_broken, tmp_path)
    assert not (tmp_path / "alignment").exists()
    (kept,) = (tmp_path / "cache").iterdir()
    before = kept.stat()
    assert_timed_as_spoken(aligner.align([story], tmp_path), story)
    assert [(path, path.stat().st_ino) for path in (tmp_path / "cache").iterdir()] == [(kept, before.st_ino)]


def test_too_little_speech_to_train_on_is_an_error(aligner, tmp_path):
    with pytest.raises(CesuraError, match="Too little"):
        replace(aligner, model=tmp_path / "model.zip").train(tmp_path, max_minutes=0.2)


def test_a_dictionary_with_other_phones_than_the_model_is_refused(aligner, story, tmp_path):
    (tmp_path / "other.dict").write_text("the\tDH AH0\n")
    with pytest.raises(CesuraError, match="lacks: AH0 DH"):
        replace(aligner, dictionary=tmp_path / "other.dict").align([story], tmp_path)


@pytest.mark.parametrize(
    ("member", "content", "cause"),
    [
        ("tree", None, "lacks final.mdl, tree"),
        ("final.mdl", b"\0B", "damaged"),
        ("meta.json", b"{", "damaged"),
    ],
)
def test_a_broken_model_is_named(aligner, story, tmp_path, member, content, cause):
    with zipfile.ZipFile(aligner.model) as source, zipfile.ZipFile(tmp_path / "bad.zip", "w") as copy:
        for name in source.namelist():
            if (data := content if name.endswith(member) else source.read(name)) is not None:
                copy.writestr(name, data)
    with pytest.raises(CesuraError, match=f"bad.zip .*{cause}"):
        replace(aligner, model=tmp_path / "bad.zip").align([story], tmp_path)
