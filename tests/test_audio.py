import subprocess

import numpy as np
import pytest
import soundfile

from cesura.audio import read_audio
from cesura.errors import CesuraError


def tone(hz=440, rate=16000, seconds=2):
    return 0.5 * np.sin(2 * np.pi * hz * np.arange(rate * seconds) / rate)


def loudest_hz(audio):
    return np.abs(np.fft.rfft(audio.samples)).argmax() / audio.seconds


@pytest.mark.parametrize(
    ("name", "rate", "subtype"),
    [
        ("a.wav", 8000, "PCM_16"),
        ("a.WAV", 96000, "PCM_24"),
        ("a.wav", 44100, "FLOAT"),
        ("a.flac", 22050, None),
        ("a.ogg", 48000, "OPUS"),
        ("a.mp3", 44100, None),
    ],
)
def test_any_rate_and_format_gives_the_same_sound(tmp_path, name, rate, subtype):
    soundfile.write(tmp_path / name, tone(rate=rate), rate, subtype)
    audio = read_audio(tmp_path / name, rate=16000)
    assert audio.seconds == pytest.approx(2, abs=0.001)
    assert loudest_hz(audio) == pytest.approx(440, abs=1)
    assert audio.samples.std() == pytest.approx(tone().std(), rel=0.05)


@pytest.mark.parametrize("name", ["-$(x) 'é'.m4a", "a:b.mp4"])
def test_ffmpeg_reads_what_soundfile_cannot_whatever_its_name(tmp_path, name):
    soundfile.write(tmp_path / "a.wav", tone(), 16000)
    subprocess.run(["ffmpeg", "-loglevel", "error", "-i", tmp_path / "a.wav", tmp_path / name], check=True)
    assert loudest_hz(read_audio(tmp_path / name)) == pytest.approx(440, abs=1)


@pytest.mark.parametrize("name", ["a.mp3", "a.raw"])
def test_a_wrong_extension_does_not_matter(tmp_path, name):
    soundfile.write(tmp_path / name, tone(), 16000, format="WAV")
    np.testing.assert_allclose(read_audio(tmp_path / name).samples, tone(), atol=1e-4)


@pytest.mark.parametrize("length_header", ["0", "1"])
def test_an_mp3_of_variable_bit_rate_is_read_to_its_end(tmp_path, length_header):
    noise = np.random.default_rng(0).uniform(-0.5, 0.5, 16000)
    soundfile.write(tmp_path / "a.wav", np.concatenate([noise, np.zeros(9 * 16000)]), 16000)
    options = ["-q:a", "2", "-write_xing", length_header, "-metadata", f"title={'long ' * 99}"]
    subprocess.run(
        ["ffmpeg", "-loglevel", "error", "-i", "a.wav", *options, "a.mp3"], cwd=tmp_path, check=True
    )
    assert read_audio(tmp_path / "a.mp3").seconds == pytest.approx(10, abs=0.2)


def test_a_long_file_has_no_seams(tmp_path):
    soundfile.write(tmp_path / "a.wav", tone(rate=48000, seconds=20), 48000)
    samples = read_audio(tmp_path / "a.wav", rate=16000).samples
    np.testing.assert_allclose(samples[500:-500], tone(seconds=20)[500:-500], atol=1e-3)


def test_channels_are_averaged_unless_one_is_named(tmp_path):
    path = tmp_path / "a.wav"
    soundfile.write(path, np.column_stack([tone(300), tone(700)]), 16000)
    np.testing.assert_allclose(read_audio(path).samples, (tone(300) + tone(700)) / 2, atol=1e-4)
    assert loudest_hz(read_audio(path, channel=1)) == 700
    with pytest.raises(CesuraError, match="no channel 2"):
        read_audio(path, channel=2)


@pytest.mark.parametrize("name", ["a.wav", "a.ogg", "a.flac", "a.mp3"])
def test_a_truncated_file_is_refused(tmp_path, name):
    path = tmp_path / name
    soundfile.write(path, np.random.default_rng(0).uniform(-0.5, 0.5, 160000), 16000)
    path.write_bytes(path.read_bytes()[: path.stat().st_size * 2 // 3])
    with pytest.raises(CesuraError, match=f"{name} is truncated"):
        read_audio(path)


@pytest.mark.parametrize(
    ("content", "cause"), [(None, "does not exist"), (b"", "is empty"), (b"words\n" * 99, "Cesura reads WAV")]
)
def test_a_file_that_is_not_audio_is_named_with_the_cause(tmp_path, content, cause):
    if content is not None:
        (tmp_path / "a.wav").write_bytes(content)
    with pytest.raises(CesuraError, match=f"a.wav .*{cause}"):
        read_audio(tmp_path / "a.wav")


def test_samples_that_are_not_numbers_are_refused(tmp_path):
    soundfile.write(tmp_path / "a.wav", np.append(tone(), np.nan), 16000, "FLOAT")
    with pytest.raises(CesuraError, match="not numbers"):
        read_audio(tmp_path / "a.wav")
