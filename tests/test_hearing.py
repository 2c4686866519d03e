"""One recording through `hear` and the bundled aligner, which was never trained on synthetic speech."""

import pickle
import shutil
import subprocess
import sys
import tempfile
import tracemalloc
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import soundfile
import soxr

import cesura
from cesura.errors import CesuraError
from cesura.hearing import default_aligner, describe_aligner, hear
from cesura.prosody.columns import VOWEL_FEATURES
from spoken import ASIDE, PAUSE_SECONDS, RATE, STORY, speak, unspoken

QUESTIONS = ["what happened in the first picture", "and what did the woman do after that"]
HISTORIA = ["a menina levou o bolo para a casa da avó", "o cachorro correu atrás da bicicleta"]


@pytest.fixture(scope="module")
def bundled(tmp_path_factory):
    """A copy, as a study keeps it."""
    folder = tmp_path_factory.mktemp("aligner")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CESURA_MODELS", str(folder))
        return shutil.copytree(default_aligner("en"), folder / "it's {a} cópia")


@pytest.fixture(scope="module")
def story(tmp_path_factory):
    return speak(STORY, tmp_path_factory.mktemp("story") / "007.wav")


def times(transcript):
    return np.array([(word.start, word.end) for word in transcript.words], float)


def assert_timed_as_spoken(heard, said):
    found, true = times(heard.transcript), times(said)
    assert [word.text for word in heard.transcript.words] == [word.text for word in said.words]
    assert np.isnan(found).tolist() == np.isnan(true).tolist()
    assert np.nanmean(np.abs(found - true)) < 0.04
    assert np.nanmax(np.abs(found - true)) < 0.25


def rewritten(said, path, change, rate=RATE, **options):
    soundfile.write(path, change(soundfile.read(said.audio)[0]), rate, **options)
    return replace(said, audio=path)


def test_words_vowels_and_pauses_are_found_quietly(bundled, story, capfd):
    heard = pickle.loads(pickle.dumps(hear(story, bundled)))
    assert_timed_as_spoken(heard, story)
    words = heard.transcript.words
    assert [words[n].pause_after for n in (1, 7, -1)] == [0, pytest.approx(PAUSE_SECONDS, abs=0.1), None]
    assert heard.seconds == soundfile.info(story.audio).duration
    assert (heard.untranscribed, heard.transcript.notes) == ([], ())
    assert [name for start, _, name in heard.phones if words[1].start <= start < words[1].end] == ["b", "ɔj"]
    assert heard.vowels.loc[heard.vowels["position"] == 4, "word"].tolist() == ["basket", "basket"]
    assert 70 < heard.vowels["f0_hz"].median() < 130
    basket = dict(zip(VOWEL_FEATURES, heard.features[4], strict=True))
    assert basket["first_duration_z"] == basket["penultimate_duration_z"] > basket["last_duration_z"]
    assert np.isnan(basket["antepenultimate_duration_z"])
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(("sentences", "voice"), [(STORY[:1], "en-us+f2"), (HISTORIA, "pt-br+f3")])
def test_a_few_seconds_of_a_new_voice_are_enough(bundled, tmp_path, sentences, voice):
    said = speak(sentences, tmp_path / "short.wav", voice)
    assert_timed_as_spoken(hear(said, bundled), said)


def test_noise_lowers_the_fit_but_the_words_are_timed(bundled, story, tmp_path):
    noise = np.random.default_rng(0).normal
    noisy = rewritten(story, tmp_path / "noisy.wav", lambda x: x + noise(0, x.std() / 4, len(x)))
    heard = hear(noisy, bundled)
    assert_timed_as_spoken(heard, story)
    assert 0 < heard.fit < hear(story, bundled).fit < 1


def test_a_hesitant_speaker_keeps_long_pauses_and_fillers_that_were_not_typed(bundled, tmp_path):
    said = speak(["the boy", "uhhh", "took the", "basket", "umm", "to the", "market"], tmp_path / "a.wav")
    words = tuple(word for word in said.words if word.text not in ("uhhh", "umm"))
    heard = hear(replace(said, words=words), bundled)
    assert_timed_as_spoken(heard, replace(said, words=words))
    _, boy, _, the, basket, *_ = heard.transcript.words
    assert (boy.pause_after, boy.precedes_sound, basket.pause_after) == (None, True, None)
    assert the.pause_after == pytest.approx(PAUSE_SECONDS, abs=0.1)


def test_typed_marks_and_wrong_times_change_nothing(bundled, story):
    words = tuple(
        replace(word, text=word.text.upper(), boundary=n % 3 == 0, start=1, end=2, pause_after=9)
        for n, word in enumerate(story.words)
    )
    plain, marked = hear(story, bundled), hear(replace(story, words=words), bundled)
    assert marked.phones == plain.phones
    assert [w.pause_after for w in marked.transcript.words] == [w.pause_after for w in plain.transcript.words]
    np.testing.assert_array_equal(marked.features, plain.features)
    pd.testing.assert_frame_equal(marked.vowels.drop(columns="word"), plain.vowels.drop(columns="word"))


def test_a_long_recording_does_not_drift_and_memory_grows_only_with_its_samples(bundled, story, tmp_path):
    peaks = {}
    for repeats in (4, 12):
        long = rewritten(story, tmp_path / "long.wav", lambda x, n=repeats: np.tile(x, n))
        offsets = soundfile.info(story.audio).duration * np.arange(repeats)
        words = (replace(w, start=w.start + by, end=w.end + by) for by in offsets for w in story.words)
        long = replace(long, words=tuple(words))
        tracemalloc.start()
        heard = hear(long, bundled)
        peaks[heard.seconds] = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert_timed_as_spoken(heard, long)
    (bytes_a_second,) = np.diff(list(peaks.values())) / np.diff(list(peaks))
    assert bytes_a_second * 3600 < 1e9


def test_words_that_were_never_said_are_kept_untimed(bundled, story):
    padded = replace(story, words=(*story.words[:18], *unspoken(ASIDE), *story.words[18:]))
    heard = hear(padded, bundled)
    assert_timed_as_spoken(heard, padded)
    assert heard.transcript.notes[0].startswith("9 of")
    assert np.isnan(heard.features[18:27]).all()


@pytest.mark.parametrize("place", [0, 2])
def test_untranscribed_speech_is_flagged_and_is_not_a_pause(bundled, tmp_path, place):
    said = speak([*STORY[:place], ASIDE, *STORY[place:]], tmp_path / "a.wav")
    first = len(" ".join(STORY[:place]).split())
    typed = replace(said, words=(*said.words[:first], *said.words[first + 9 :]))
    heard = hear(typed, bundled)
    assert_timed_as_spoken(heard, typed)
    assert heard.untranscribed == [
        pytest.approx((said.words[first].start, said.words[first + 8].end), abs=0.15)
    ]
    assert heard.transcript.words[first - 1].pause_after is None


def test_minutes_of_untranscribed_talk_do_not_derail_the_rest(bundled, tmp_path):
    talk = [ASIDE, *QUESTIONS, *(" ".join(sentence.split()[::-1]) for sentence in STORY)] * 6
    said = speak([*STORY[:2], *talk, *STORY[2:]], tmp_path / "a.wav")
    typed = replace(said, words=(*said.words[:18], *said.words[18 + len(" ".join(talk).split()) :]))
    heard = hear(typed, bundled)
    assert_timed_as_spoken(heard, typed)
    assert heard.untranscribed[-1][1] - heard.untranscribed[0][0] > 120


def test_a_gap_that_the_transcript_says_holds_laughter_is_no_pause(bundled, story):
    words = (*story.words[:7], replace(story.words[7], precedes_sound=True), *story.words[8:])
    assert hear(replace(story, words=words), bundled).transcript.words[7].pause_after is None


@pytest.mark.parametrize("language", ["en", "pt"])
def test_another_telling_of_the_same_story_gets_no_times(bundled, sample, language):
    first, second = (cesura.read(sample / language / f"{n}.txt", language) for n in ("01", "02"))
    audio = sample / language / "01.ogg"
    assert np.isfinite(times(hear(replace(first, audio=audio), bundled).transcript)).mean() > 0.95
    heard = hear(replace(second, audio=audio), bundled)
    assert np.isnan(times(heard.transcript)).all()
    assert np.isnan(heard.features).all() and heard.features.shape == (len(second.words), 12)
    assert (heard.fit, heard.phones, len(heard.vowels)) == (None, [], 0)
    assert "does not match" in heard.transcript.notes[-1]


def test_noise_alone_gets_no_times(bundled, story, tmp_path):
    hiss = rewritten(story, tmp_path / "hiss.wav", lambda x: np.random.default_rng(0).normal(0, 0.1, len(x)))
    assert hear(hiss, bundled).phones == []


def test_an_empty_transcript_leaves_all_speech_untranscribed(bundled, story):
    heard = hear(replace(story, words=()), bundled)
    assert (len(heard.untranscribed) > 0, heard.features.shape, heard.fit) == (True, (0, 12), None)


def test_numbers_names_and_code_are_pronounced_and_given_back_as_typed(bundled, tmp_path):
    said = speak(
        ["a Zorblina pagou vinte reais", "no terceiro dia do script"], tmp_path / "a.wav", "pt-br+m1"
    )
    typed = unspoken("a Zorblina pagou R$20,00 no 3º dia do <script>")
    words = hear(replace(said, words=typed), bundled).transcript.words
    assert [word.text for word in words] == [word.text for word in typed]
    assert None not in [word.start for word in words]
    assert (words[3].start, words[3].end) == pytest.approx((said.words[3].start, said.words[4].end), abs=0.1)


def test_whispered_vowels_have_no_f0(bundled, tmp_path):
    vowels = hear(speak(STORY, tmp_path / "a.wav", "en-us+whisper"), bundled).vowels
    assert len(vowels) > 40
    assert vowels["f0_hz"].isna().mean() > 0.5 and (vowels["f0_hz"].dropna() > 0).all()


@pytest.mark.parametrize(("rate", "subtype"), [(8000, "PCM_16"), (44100, "FLOAT"), (96000, "PCM_24")])
def test_any_rate_gives_the_same_times(bundled, story, tmp_path, rate, subtype):
    path = tmp_path / "a.WAV"
    resampled = rewritten(story, path, lambda x: soxr.resample(x, RATE, rate), rate, subtype=subtype)
    assert_timed_as_spoken(hear(resampled, bundled), story)


@pytest.mark.parametrize("suffix", ["m4a", "mp3"])
def test_a_compressed_file_with_a_wrong_extension_needs_no_folder_but_the_scratch(
    bundled, story, tmp_path, monkeypatch, suffix
):
    subprocess.run(["ffmpeg", "-loglevel", "error", "-i", story.audio, tmp_path / f"a.{suffix}"], check=True)
    audio = (tmp_path / f"a.{suffix}").rename(tmp_path / "$(x) é.wav")
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "missing"))
    assert_timed_as_spoken(hear(replace(story, audio=audio), bundled, scratch=tmp_path / "scratch"), story)
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == [audio]


@pytest.fixture(scope="module")
def interview(tmp_path_factory):
    """A speaker on each channel, who leaks into the other. The examiner asks in the two long gaps."""
    folder = tmp_path_factory.mktemp("interview")
    turns = [
        ("P", STORY[:2]),
        ("E", QUESTIONS[:1]),
        ("P", STORY[2:4]),
        ("E", QUESTIONS[1:]),
        ("P", STORY[4:]),
    ]
    voices = {"P": ("en-us+m1", [1, 0.1]), "E": ("en-us+f2", [0.1, 1])}
    pieces, words = [], []
    for speaker, sentences in turns:
        voice, gains = voices[speaker]
        said, by = speak(sentences, folder / "turn.wav", voice), sum(map(len, pieces)) / RATE
        words += [replace(w, speaker=speaker, start=w.start + by, end=w.end + by) for w in said.words]
        pieces.append(np.outer(soundfile.read(said.audio)[0], gains))
    soundfile.write(folder / "both.wav", np.concatenate(pieces), RATE)
    return replace(said, words=tuple(words), audio=folder / "both.wav")


@pytest.mark.parametrize("channels", [{}, {"P": 0, "E": 1}, {"": 0, "E": 1}, {"P": 0}])
def test_each_speaker_is_measured_apart_and_listening_is_no_pause(bundled, interview, channels):
    heard = hear(interview, bundled, channels=channels)
    assert_timed_as_spoken(heard, interview)
    assert heard.untranscribed == []
    assert heard.transcript.words[17].pause_after is None
    f0_hz = heard.vowels.groupby("speaker")["f0_hz"].median()
    assert f0_hz["E"] > 1.5 * f0_hz["P"]


def test_an_examiner_who_is_only_on_the_other_channel_is_no_pause(bundled, interview):
    own = replace(interview, words=tuple(word for word in interview.words if word.speaker == "P"))
    heard = hear(own, bundled, channels={"": 0})
    assert_timed_as_spoken(heard, own)
    assert len(heard.untranscribed) == len(QUESTIONS)
    assert (heard.transcript.words[17].pause_after, heard.transcript.words[17].precedes_sound) == (None, True)


def test_speakers_who_talk_at_once_are_each_timed_on_their_channel(bundled, story, tmp_path):
    other = speak([ASIDE, *QUESTIONS], tmp_path / "other.wav", "en-us+f2")
    second = soundfile.read(other.audio)[0]
    both = rewritten(story, tmp_path / "a.wav", lambda x: np.c_[x, np.pad(second, (0, len(x) - len(second)))])
    both = replace(both, words=(*story.words, *(replace(word, speaker="E") for word in other.words)))
    assert_timed_as_spoken(hear(both, bundled, channels={"": 0, "E": 1}), both)


def test_a_channel_that_is_missing_or_dead_is_named(bundled, story, tmp_path):
    stereo = rewritten(story, tmp_path / "a.wav", lambda x: np.c_[x, 0 * x])
    assert_timed_as_spoken(hear(stereo, bundled, channels={"": 0}), story)
    with pytest.raises(CesuraError, match=r"Channel 1 .* is silent"):
        hear(stereo, bundled, channels={"": 1})
    with pytest.raises(CesuraError, match="no channel 2"):
        hear(stereo, bundled, channels={"": 2})


@pytest.mark.parametrize(
    ("change", "cause"),
    [(lambda x: 0 * x, "is silent"), (lambda x: x[:0], "is empty"), (lambda x: x[9000:9800], "50 ms")],
)
def test_audio_that_cannot_hold_speech_is_named(bundled, story, tmp_path, change, cause):
    with pytest.raises(CesuraError, match=cause):
        hear(rewritten(story, tmp_path / "bad.wav", change), bundled)


def test_truncated_audio_is_named(bundled, story, tmp_path):
    (tmp_path / "cut.wav").write_bytes(story.audio.read_bytes()[:50000])
    with pytest.raises(CesuraError, match="truncated"):
        hear(replace(story, audio=tmp_path / "cut.wav"), bundled)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("aligner.json", "{", "not an aligner"),
        ("aligner.json", '{"format": 2}', "format 2"),
        ("network.npz", "PK", "damaged"),
    ],
)
def test_a_damaged_aligner_is_named(bundled, story, tmp_path, name, content, cause):
    copy = shutil.copytree(bundled, tmp_path / "copy")
    assert describe_aligner(copy).startswith("bundled cesura-")
    (copy / name).write_text(content)
    with pytest.raises(CesuraError, match=cause):
        hear(story, copy)


def test_another_language_is_refused(bundled, story):
    with pytest.raises(CesuraError, match="pt and en only"):
        default_aligner("fr")
    with pytest.raises(CesuraError, match="en and pt only"):
        hear(replace(story, language="fr"), bundled)


def test_without_the_audio_packages_the_interface_loads_and_says_what_to_install():
    script = (
        "import sys\n"
        "sys.modules.update(dict.fromkeys(['parselmouth', 'numba', 'soundfile', 'scipy', 'kalpy']))\n"
        "from cesura import hearing\n"
        "print(hearing.missing_for_audio(), hearing.method_fingerprint(), hearing.default_aligner('pt'))"
    )
    assert "pip install" in subprocess.check_output([sys.executable, "-c", script], text=True)
