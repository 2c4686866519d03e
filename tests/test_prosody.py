"""The prosody stage, with the real Praat, on tones of known pitch, intensity and duration."""

import os
import shutil
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np
import pandas as pd
import parselmouth
import pytest
import soundfile
import textgrid

from cesura.corpus import write_corpus
from cesura.errors import CesuraError
from cesura.files import read_table, write_table
from cesura.prosody.columns import FEATURE_COLUMNS
from cesura.prosody.measure import measure_prosody
from cesura.prosody.vowels import is_vowel
from cesura.transcript import Transcript, Word

CONSONANT_SECONDS = 0.05
TABLES = ("words", "vowels", "speakers")


@dataclass(frozen=True)
class Vowel:
    hz: float | None = 120
    """None is a whisper."""
    db: float = 70
    seconds: float = 0.1


@dataclass(frozen=True)
class Said:
    vowels: tuple[Vowel, ...] = (Vowel(),)
    pause: float = 0
    word: Word = field(default_factory=lambda: Word("ta", document="story"))
    aligned: bool = True


def sound_of(vowel, rate):
    time = np.arange(round(vowel.seconds * rate)) / rate
    harmonics = range(1, 6)
    if vowel.hz is None:
        wave = np.random.default_rng(0).normal(size=len(time))
    else:
        wave = sum(np.sin(2 * np.pi * n * vowel.hz * time) / n for n in harmonics)
    return wave / wave.std() * 2e-5 * 10 ** (vowel.db / 20)


def chatter(hz=120, db=70, slowness=1, speaker=""):
    """Enough varied speech to fit a speaker to."""
    return [
        Said(
            (Vowel(hz * 2 ** (step / 24), db + step, slowness * (0.14 + step / 100)),),
            pause=slowness * 0.1 * (step % 3),
            word=Word("ta", speaker, document="story"),
        )
        for step in range(-6, 7)
    ]


class Study:
    """A corpus and an alignment that is exactly right."""

    def __init__(self, folder: Path):
        self.folder = folder
        self.transcripts, self.times, self.untranscribed = [], [], []

    def record(self, name, speech, participant=None, rate=16000, offset=0.0):
        phones, samples = textgrid.IntervalTier("phones"), np.zeros(0)
        for position, said in enumerate(speech):
            start = len(samples) / rate
            consonant = ("t", np.zeros(round(CONSONANT_SECONDS * rate)))
            syllables = [phone for v in said.vowels for phone in (consonant, ("a", sound_of(v, rate)))]
            for phone, sound in syllables or [consonant]:
                if said.aligned:
                    phones.add(len(samples) / rate, (len(samples) + len(sound)) / rate, phone)
                samples = np.append(samples, sound)
            span = (start, len(samples) / rate) if said.aligned else (None, None)
            self.times.append((name, position, *span))
            samples = np.append(samples, np.zeros(round(said.pause * rate)))
        audio, path = self.folder / f"{name}.wav", self.grid(name)
        for parent in (audio.parent, path.parent):
            parent.mkdir(parents=True, exist_ok=True)
        soundfile.write(audio, samples + offset, rate, "FLOAT")
        grid = textgrid.TextGrid(maxTime=len(samples) / rate)
        grid.append(phones)
        grid.write(str(path))
        words = tuple(said.word for said in speech)
        self.transcripts.append(Transcript(name, "pt", words, participant or name, audio=audio))
        return audio

    def grid(self, name):
        return self.folder / "alignment" / "textgrids" / f"{name}.TextGrid"

    def measure(self, threads=1):
        alignment = self.folder / "alignment"
        write_corpus(self.transcripts, self.folder / "corpus")
        times = pd.DataFrame(self.times, columns=["recording", "position", "start", "end"])
        write_table(times, alignment / "words.csv")
        untranscribed = pd.DataFrame(self.untranscribed, columns=["recording", "start", "end"])
        write_table(untranscribed, alignment / "untranscribed.csv")
        paths = {table: self.folder / f"{table}.csv" for table in TABLES}
        measure_prosody(
            corpus=self.folder / "corpus",
            alignment=alignment,
            cache=self.folder / "cache",
            threads=threads,
            **paths,
        )
        return [read_table(path, text=["recording", "word", "speaker"]) for path in paths.values()]

    def measure_afresh(self, threads=1):
        shutil.rmtree(self.folder / "cache", ignore_errors=True)
        self.measure(threads)
        return [(self.folder / f"{table}.csv").read_bytes() for table in TABLES]


@pytest.fixture
def study(tmp_path):
    return Study(tmp_path)


@pytest.fixture
def pitch_calls(monkeypatch):
    """The seconds of sound and the usable cores in each call to Praat's pitch tracker."""
    calls, track = [], parselmouth.Sound.to_pitch_ac

    def spy(sound, **settings):
        calls.append((sound.duration, len(os.sched_getaffinity(0))))
        return track(sound, **settings)

    monkeypatch.setattr(parselmouth.Sound, "to_pitch_ac", spy)
    return calls


@pytest.mark.parametrize(("rate", "offset"), [(8000, 0), (44100, 0), (16000, 0.2)])
def test_vowels_have_their_true_pitch_intensity_and_duration(study, rate, offset):
    truth = (Vowel(100, 60, 0.08), Vowel(150, 75, 0.2), Vowel(210, 66, 0.12))
    study.record("a", [Said(truth)], rate=rate, offset=offset)
    _, vowels, _ = study.measure()
    assert list(vowels["f0_hz"]) == pytest.approx([v.hz for v in truth], rel=0.005)
    assert list(vowels["intensity_db"]) == pytest.approx([v.db for v in truth], abs=0.1)
    assert list(vowels["duration_seconds"]) == pytest.approx([v.seconds for v in truth], abs=1e-4)


def test_each_slot_holds_its_own_vowel(study):
    steps = (-2, 9, -1, 1, 2)
    word = tuple(Vowel(120 * 2 ** (step / 12), 70 + step, 0.14 * 1.1**step) for step in steps)
    study.record("a", [Said(word), *chatter()])
    words, _, speakers = study.measure()
    speaker = speakers.iloc[0]
    for slot, step in {"first": -2, "antepenultimate": -1, "penultimate": 1, "last": 2}.items():
        for measure, unit, truth in [
            ("f0", "semitones", 12 * np.log2(1.2) + step),
            ("intensity", "db", 70 + step),
            ("duration", "log_seconds", np.log(0.14 * 1.1**step)),
        ]:
            z = (truth - speaker[f"{measure}_median_{unit}"]) / speaker[f"{measure}_spread_{unit}"]
            assert words.loc[0, f"{slot}_{measure}_z"] == pytest.approx(z, abs=0.03)
    assert len(FEATURE_COLUMNS) == words.loc[0, FEATURE_COLUMNS].count() == 13


def test_missing_and_whispered_vowels_are_empty_not_zero(study):
    study.record("a", [Said(()), Said(), Said((Vowel(), Vowel(None))), *chatter()])
    words, _, _ = study.measure()
    known = [set(row.dropna().index) - {"pause_scaled"} for _, row in words[FEATURE_COLUMNS].iterrows()]
    assert known[0] == set()
    assert {column.split("_")[0] for column in known[1]} == {"first", "last"}
    assert known[2] == {c for c in FEATURE_COLUMNS if c.startswith(("first", "last", "pen"))} - {"last_f0_z"}


def test_a_low_quiet_quick_voice_and_a_high_loud_slow_one_get_the_same_features(study):
    study.record("a", chatter(90, 45, 1, "P") + chatter(400, 78, 2, "INV"))
    words, vowels, speakers = study.measure()
    low, high = np.split(words[FEATURE_COLUMNS].to_numpy(), 2)
    np.testing.assert_allclose(low, high, atol=0.05)
    assert np.ptp(words["last_f0_z"].to_numpy()) > 2
    assert list(vowels["f0_hz"][[6, 19]]) == pytest.approx([90, 400], rel=0.005)
    ranges = speakers.set_index("speaker")
    assert ranges.loc["a:P", "pitch_ceiling_hz"] < ranges.loc["a:INV", "pitch_floor_hz"]


def test_the_fitted_range_prevents_an_octave_error(study):
    audio = study.record("a", [Said((Vowel(220, seconds=0.3),)), *chatter(220)])
    samples, rate = soundfile.read(audio)
    # Alternating loud and soft periods, as in a rough voice, make 110 Hz a candidate.
    rough = np.arange(round(0.35 * rate))
    samples[rough] *= 1 + 0.3 * np.sin(2 * np.pi * 110 * rough / rate)
    soundfile.write(audio, samples, rate)
    unfitted = parselmouth.Sound(str(audio)).to_pitch().get_value_at_time(0.2)
    assert unfitted == pytest.approx(110, rel=0.01)
    assert study.measure()[1]["f0_hz"][0] == pytest.approx(220, rel=0.01)


def test_a_speaker_is_normalised_over_all_their_recordings(study):
    study.record("low", chatter(100), participant="p")
    study.record("high", chatter(150), participant="p")
    words, _, speakers = study.measure()
    assert list(speakers["vowels"]) == [26]
    assert list(np.sign(words["last_f0_z"])) == [-1] * 13 + [1] * 13


def test_a_monotonous_voice_is_not_magnified_and_an_outlier_is_limited(study):
    study.record("a", [Said((Vowel(seconds=2),)), *[Said()] * 12])
    words, _, _ = study.measure()
    assert words["last_duration_z"][0] == 5
    assert words[FEATURE_COLUMNS][1:].abs().max().max() < 0.1


def test_a_speaker_with_too_few_vowels_has_only_raw_values(study):
    study.record("a", [Said(pause=0.3), Said()])
    words, vowels, _ = study.measure()
    assert words[FEATURE_COLUMNS].isna().all().all()
    assert words["pause_after"][0] == pytest.approx(0.3)
    assert vowels["f0_hz"].count() == 2


def test_the_pause_stops_at_a_spoken_marker(study):
    study.record("a", [Said(pause=0.4), Said(pause=0.7, word=Word("inciso")), Said(), *chatter()])
    words, _, _ = study.measure()
    assert list(words["pause_after"][:3]) == pytest.approx([0.4, 0.7, 0])


def test_a_pause_is_scaled_by_the_speakers_tempo_and_limited(study):
    study.record("a", [Said(pause=0.4), Said(pause=9), Said(), *chatter()])
    words, vowels, _ = study.measure()
    unit = 2 * vowels["duration_seconds"].median()
    assert list(words["pause_scaled"][:3]) == pytest.approx([0.4 / unit, 12, 0], rel=0.01)
    assert words["pause_after"][1] == pytest.approx(9)


def test_a_gap_that_may_not_be_silence_is_an_unknown_pause(study):
    said = Said(pause=0.85)  # One word a second.
    examiner = replace(said, word=Word("ta", "INV"))
    study.record("a", [said, said, replace(said, aligned=False), said, said, said, examiner, examiner])
    study.record("b", [said] * 5)
    study.untranscribed.append(("a", 3.15, 4.0))
    words, _, _ = study.measure()
    unknown = np.nan
    expected = [0.85, unknown, unknown, unknown, 0.85, unknown, 0.85, unknown, *[0.85] * 4, unknown]
    np.testing.assert_allclose(words["pause_after"], expected)


def test_moving_the_labels_leaves_the_features_identical(study):
    study.record("a", chatter())
    before = study.measure_afresh()
    words = tuple(Word("ta", boundary=n % 2 == 0, document="x" * (n % 3)) for n in range(13))
    study.transcripts[0] = replace(study.transcripts[0], words=words)
    assert study.measure_afresh() == before


@pytest.mark.parametrize("with_speech", [False, True])
def test_words_without_audio_or_alignment_get_empty_rows(study, with_speech):
    study.transcripts.append(Transcript("007", "pt", (Word("null"), Word("=x")), "p"))
    study.record("mismatch", [Said(aligned=False)])
    study.grid("mismatch").unlink()
    if with_speech:
        study.record("clinic/sessão 1.2", chatter(), participant="p")
        study.record("no vowels", [Said(()), Said(aligned=False)])
    words, vowels, speakers = study.measure()
    assert list(words["recording"][:3]) == ["007", "007", "mismatch"]
    assert list(words["word"][:2]) == ["null", "=x"]
    assert words.loc[:2, ["start", "end", "pause_after", *FEATURE_COLUMNS]].isna().all().all()
    assert words["last_f0_z"].count() == len(vowels) == 13 * with_speech
    assert len(speakers) == with_speech


def test_threads_limit_praat_and_do_not_change_the_tables(study, pitch_calls):
    study.record("a", chatter())
    cores = os.sched_getaffinity(0)
    alone = study.measure_afresh(threads=1)
    assert {used for _, used in pitch_calls} == {1}
    assert os.sched_getaffinity(0) == cores
    assert study.measure_afresh(threads=8) == alone


def test_unbroken_speech_reaches_praat_in_short_stretches(study, pitch_calls):
    truth = np.linspace(100, 160, 150)
    study.record("a", [Said((Vowel(hz, seconds=0.25),)) for hz in truth], rate=8000)
    _, vowels, _ = study.measure()
    assert max(seconds for seconds, _ in pitch_calls) < 21
    np.testing.assert_allclose(vowels["f0_hz"], truth, rtol=0.002)


def test_a_rerun_measures_only_a_changed_recording(study, pitch_calls):
    study.record("a", chatter())
    audio = study.record("b", chatter())
    _, before, _ = study.measure()
    first_run = len(pitch_calls)
    study.measure()
    assert len(pitch_calls) == first_run
    samples, rate = soundfile.read(audio)
    soundfile.write(audio, samples / 10, rate, "FLOAT")
    _, after, _ = study.measure()
    assert len(pitch_calls) == 1.5 * first_run
    np.testing.assert_allclose(
        before["intensity_db"] - after["intensity_db"], [0] * 13 + [20] * 13, atol=0.01
    )


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda audio, grid: audio.unlink(), "does not exist"),
        (lambda audio, grid: audio.write_bytes(audio.read_bytes()[:5000]), "truncated"),
        (lambda audio, grid: soundfile.write(audio, np.ones(800) / 2, 16000), "lasts 0.05 s"),
        (lambda audio, grid: soundfile.write(audio, np.zeros(160000), 16000), "silent"),
        (lambda audio, grid: grid.unlink(), "does not exist"),
        (lambda audio, grid: grid.write_text(grid.read_text()[:600]), "not a TextGrid"),
        (lambda audio, grid: grid.write_text(grid.read_text().replace("phones", "x")), "named phones"),
    ],
)
def test_a_broken_recording_is_named_and_the_others_are_kept(study, damage, cause):
    damage(study.record("broken", chatter()), study.grid("broken"))
    study.record("sound", chatter())
    with pytest.raises(CesuraError, match=f"prosody of broken: .*{cause}"):
        study.measure()
    assert list((study.folder / "cache").iterdir())
    assert not (study.folder / "words.csv").exists()


def test_the_alignment_of_another_transcript_is_refused(study):
    study.record("a", chatter())
    study.times.pop()
    with pytest.raises(CesuraError, match="does not list the words of a"):
        study.measure()


def test_vowels_are_told_from_other_phones_in_ipa_and_arpabet():
    vowels = "a ẽ e\u0303 ɐ̃ aj ɔj ʉː ɝ ɫ̩ n̩ ɐ̃ʊ̃ y ᵻ əl ɑːɹ ˈa aɪ̯ AH0 ER1 OY2 IY"
    others = "j w j̃ w̃ ɪ̯ ɾ̃ ç ʎ ɹ tʃ ʔ sil sp spn <eps> Y W HH NG R"
    assert [phone for phone in vowels.split() if not is_vowel(phone)] == []
    assert [phone for phone in ["", *others.split()] if is_vowel(phone)] == []
