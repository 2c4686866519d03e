import numpy as np
import pytest
import soundfile

import cesura
from cesura.audio import read_audio
from cesura.cli import main
from cesura.commands import doctor
from cesura.errors import CesuraError
from cesura.recognition import missing_for_recognition, model_folder, recognise
from cesura.recognition.crosstalk import without_crosstalk

MODEL, RATE = "openai/whisper-tiny", 16000
needs_whisper = pytest.mark.skipif(
    bool(missing_for_recognition(MODEL)), reason=missing_for_recognition(MODEL)
)


@pytest.fixture
def story(sample):
    """Two stretches of one telling: up to "garden", and from "The woman ran" to "basket"."""
    samples = read_audio(sample / "en/01.ogg", rate=RATE).samples
    return samples[: 3 * RATE], samples[round(9.7 * RATE) : round(12.7 * RATE)]


@pytest.fixture
def hear(tmp_path):
    def run(samples, language="en", channels=None, model=MODEL):
        soundfile.write(tmp_path / "my $(take).wav", samples, RATE)
        scratch = tmp_path / "scratch"
        try:
            return recognise(
                tmp_path / "my $(take).wav",
                language=language,
                channels=channels or {},
                model=model,
                scratch=scratch,
            )
        finally:
            assert not list(scratch.glob("*"))

    return run


def noise(seconds, level=0.003, seed=0):
    return np.random.default_rng(seed).normal(0, level, round(seconds * RATE)).astype(np.float32)


@needs_whisper
def test_speech_is_recognised_and_nothing_is_invented_over_silence(hear, story):
    transcript = hear(np.concatenate([noise(35), story[0], noise(5), story[1], np.zeros(35 * RATE)]), "")
    forms = [word.form for word in transcript.words]
    assert {"woman", "hanging", "garden", "ran", "after"} <= set(forms)
    assert len(forms) <= 20
    assert all(34.5 < word.span[0] <= word.span[1] < 46.5 for word in transcript.words)
    assert (transcript.language, transcript.is_recognised) == ("en", True)
    assert {(word.speaker, word.start) for word in transcript.words} == {("unknown", None)}
    assert "person" not in {word.boundary_source for word in cesura.analyze(transcript).words}


@needs_whisper
def test_channels_name_the_speakers_though_each_microphone_hears_both(hear, story):
    first, second = np.concatenate([story[0], noise(4)]), np.concatenate([noise(4, seed=1), story[1]])
    stereo = np.stack([0.4 * (second + 0.2 * first), first + 0.2 * second], axis=1)
    transcript = hear(stereo, channels={"PAR": 0, "INV": 1}, model=str(model_folder(MODEL)))
    said = [(word.speaker, word.form) for word in transcript.words if word.form in ("garden", "ran")]
    assert said == [("INV", "garden"), ("PAR", "ran")]


@needs_whisper
@pytest.mark.parametrize(
    ("samples", "channels", "cause"),
    [
        (noise(10, 0.05), {}, "No speech was recognised"),
        (np.zeros(RATE), {}, "is silent"),
        (noise(0.05), {}, "too short"),
        (noise(1), {"": 1}, "1 channel"),
    ],
    ids=["noise", "silence", "short", "mono"],
)
def test_audio_without_speech_is_an_error(hear, samples, channels, cause):
    with pytest.raises(CesuraError, match=cause):
        hear(samples, channels=channels)


@needs_whisper
def test_speech_is_not_translated_into_a_wrongly_stated_language(hear, sample):
    with pytest.raises(CesuraError, match="sounds like en, but its language is given as pt"):
        hear(read_audio(sample / "en/01.ogg", rate=RATE).samples, "pt")


@needs_whisper
def test_doubtful_language_is_an_error(hear, sample):
    # This small model cannot follow synthetic Portuguese.
    with pytest.raises(CesuraError, match="language is not clear"):
        hear(read_audio(sample / "pt/01.ogg", rate=RATE).samples, "")


@needs_whisper
def test_second_download_does_nothing(capsys):
    before = (model_folder(MODEL) / "model.bin").stat().st_mtime
    assert main(["models", "download", "whisper", "--model", MODEL]) == 0
    assert f"--whisper {MODEL}" in capsys.readouterr().out
    assert (model_folder(MODEL) / "model.bin").stat().st_mtime == before


@needs_whisper
def test_doctor_tries_whisper():
    (part,) = (part for part in doctor.parts() if part.name == "Whisper")
    state, lines = doctor.examine(part)
    assert state == doctor.WORKS, lines


def test_whisper_is_never_installed_unasked(hear, monkeypatch, tmp_path):
    monkeypatch.setenv("CESURA_MODELS", str(tmp_path / "models"))
    with pytest.raises(CesuraError, match=f"cesura models download whisper --model {MODEL}"):
        hear(noise(1))
    assert not (tmp_path / "models").exists()


def test_download_says_what_creates_environments(monkeypatch, tmp_path, capsys):
    for name in ("CESURA_MODELS", "PATH", "MAMBA_EXE", "CONDA_EXE"):
        monkeypatch.setenv(name, str(tmp_path))
    assert main(["models", "download", "whisper"]) == 1
    assert "needs micromamba, mamba or conda" in capsys.readouterr().err


def talk(*seconds, seed):
    """Ten seconds, with a loud sound in the given ones."""
    return noise(10, 0.1, seed) * np.repeat(np.isin(range(10), seconds), RATE) + noise(10, 1e-4, seed + 9)


def sounding_seconds(samples):
    middles = samples.reshape(10, RATE)[:, RATE // 4 : -RATE // 4]
    return np.flatnonzero(middles.std(axis=1) > 4e-4).tolist()


@pytest.mark.parametrize("gain", [0.1, 1, 2])
@pytest.mark.parametrize("leak", [0, 0.05, 0.2])
def test_crosstalk_is_silenced_and_overlapped_speech_stays(gain, leak):
    own, other = talk(1, 2, 5, seed=1), talk(4, 5, 7, 8, seed=2)
    kept = without_crosstalk(gain * (own + leak * other), [other + leak * own], RATE)
    assert sounding_seconds(kept) == [1, 2, 5]


def test_channel_of_someone_who_never_speaks_is_silenced():
    speech = talk(1, 2, seed=1)
    assert sounding_seconds(without_crosstalk(0.2 * speech, [speech], RATE)) == []
    assert sounding_seconds(without_crosstalk(speech, [0.2 * speech], RATE)) == [1, 2]
    assert sounding_seconds(without_crosstalk(speech, [0 * speech], RATE)) == [1, 2]


def test_channels_with_the_same_sound_tell_no_speakers_apart():
    speech = talk(1, 2, seed=1)
    assert without_crosstalk(speech, [0.9 * speech], RATE) is None
