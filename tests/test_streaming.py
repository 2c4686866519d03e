import io
import json
import pickle
import select
import subprocess
from dataclasses import replace

import pytest

import cesura
from cesura import CesuraError, Stream, Transcript, Word
from cesura.cli import main
from test_analysis import STORY, TALK, bare

WORDS = bare(TALK).split()[:24]


def streamed(words, look_ahead=4):
    stream = Stream("en", look_ahead)
    added = [final for word in words for final in stream.add(word.text, word.speaker, word.start, word.end)]
    return added + stream.end_turn()


def offline(words):
    return cesura.analyze(Transcript("a", "en", tuple(words))).words


def judged(words):
    names = ["text", "boundary", "boundary_source", "boundary_probability", "importance", "pause_after"]
    return [[getattr(word, name) for name in [*names, "mark", "comma_probability"]] for word in words]


def untimed(texts, speaker=""):
    return [Word(text, speaker) for text in texts]


def with_pause_after(place, seconds):
    starts = (0.3 * n + seconds * (n > place) for n in range(len(WORDS)))
    return [Word(text, start=start, end=start + 0.3) for text, start in zip(WORDS, starts, strict=True)]


@pytest.fixture
def command(monkeypatch, capsys):
    def run(lines, *options):
        content = b"\n".join(line if isinstance(line, bytes) else json.dumps(line).encode() for line in lines)
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(content)))
        status = main(["stream", *options])
        printed = capsys.readouterr()
        return status, [json.loads(line) for line in printed.out.splitlines()], printed.err

    return run


@pytest.mark.parametrize("look_ahead", [1, 4])
def test_each_word_comes_back_once_as_soon_as_its_look_ahead_has_come(look_ahead):
    stream = Stream("en", look_ahead)
    given = [[final.text for final in stream.add(word)] for word in WORDS[:9]]
    assert given == [[]] * look_ahead + [[word] for word in WORDS[: 9 - look_ahead]]
    rest = stream.end_turn()
    assert [word.text for word in rest] == WORDS[9 - look_ahead : 9]
    assert (rest[-1].boundary, rest[-1].boundary_source, rest[-1].boundary_probability) == (True, "turn", 1)
    assert stream.flush() == stream.end_turn() == []


@pytest.mark.parametrize("words", [untimed(WORDS), with_pause_after(10, 1)], ids=["text", "times"])
def test_with_all_words_in_view_it_is_the_offline_result(words):
    assert judged(streamed(words, look_ahead=50)) == judged(offline(words))


def test_a_look_ahead_that_outgrows_a_window_is_read_too():
    words = untimed(["the", "otorhinolaryngologists", "and", "xylographically"] * 12)
    assert judged(streamed(words, look_ahead=50)) == judged(offline(words))


def test_a_pause_counts_as_it_arrives():
    without, paused = (streamed(with_pause_after(10, seconds))[10] for seconds in (0, 2))
    assert (without.pause_after, paused.pause_after) == (0, 2)
    assert paused.boundary_probability > without.boundary_probability


def test_a_flush_is_not_the_end_of_the_turn():
    stream = Stream("en")
    stream.add("we went to the")
    flushed = stream.flush()
    assert [word.text for word in flushed] == ["we", "went", "to", "the"]
    assert flushed[-1].boundary_source != "turn"
    assert flushed[-1].boundary_probability < 1
    # The offline reading differs only by the dash after the last word.
    assert judged(flushed[:3]) != judged(offline(untimed(["we", "went", "to", "the"]))[:3])
    assert [word.text for word in stream.add("beach") + stream.end_turn()] == ["beach"]


def test_another_speaker_ends_the_turn_but_a_listener_s_laugh_does_not():
    stream = Stream("en")
    assert stream.add("we", "A", 0, 1) + stream.add("[laughs]", "B") + stream.add("went", None, 2, 3) == []
    we, laugh, went = stream.add("why", "B")
    assert (we.pause_after, we.boundary_source == "turn") == (None, False)
    assert (laugh.text, laugh.boundary_probability, laugh.importance) == ("[laughs]", None, None)
    assert (went.speaker, went.boundary_source) == ("A", "turn")


def test_marks_and_capitals_come_back_but_decide_nothing():
    marked = streamed(untimed(f"{word.title()}." for word in WORDS[:8]))
    assert [word.typed for word in marked] == [f"{word.title()}." for word in WORDS[:8]]
    assert [replace(word, text=word.text.lower()) for word in marked] == streamed(untimed(WORDS[:8]))


def test_backward_times_leave_a_word_untimed():
    (word,) = streamed([Word("yes", start=2, end=1)])
    assert (word.start, word.end) == (None, None)


def test_memory_does_not_grow(monkeypatch):
    monkeypatch.setattr("cesura.streaming._REMEMBERED_WORDS", 60)
    stream, sizes = Stream("en", look_ahead=20), []
    for _ in range(3):
        for _ in range(3):
            stream.add(" ".join(WORDS[:20]))
            stream.flush()
        sizes.append(
            len(pickle.dumps({name: part for name, part in vars(stream).items() if name != "_model"}))
        )
    assert sizes[2] <= 1.02 * sizes[0]


@pytest.mark.parametrize(
    ("lang", "look_ahead", "message"), [(None, 4, "--lang"), ("fr", 4, "not fr"), ("en", 0, "1 to 50")]
)
def test_a_bad_setting_is_named(lang, look_ahead, message):
    with pytest.raises(CesuraError, match=message):
        Stream(lang, look_ahead)


def test_speech_in_the_other_language_stops_the_command(command):
    status, _, errors = command([{"word": word} for word in bare(STORY).split()], "--lang", "en")
    assert status == 1
    assert errors.count("reads as pt") == 1


def test_the_command_gives_what_python_does_and_marks_portuguese_unvalidated(command):
    words = with_pause_after(3, 1)[:8]
    lines = [{"word": word.text, "start": word.start, "end": word.end, "confidence": 1} for word in words]
    status, rows, _ = command(
        [b"\xef\xbb\xbf" + json.dumps(lines[0]).encode() + b"\r", b"", *lines[1:]], "--lang", "en"
    )
    assert status == 0
    names = ["start", "end", "boundary", "boundary_probability", "importance", "mark"]
    assert [[row[name] for name in names] for row in rows] == [
        [getattr(word, name) for name in names] for word in streamed(words)
    ]
    _, rows, _ = command([{"word": "não,", "speaker": 2, "end_turn": True}, {"word": "sim"}], "--lang", "pt")
    assert [(row["word"], row["speaker"], row["boundary_probability"]) for row in rows] == [
        ("não,", "2", 1),
        ("sim", "2", 1),
    ]
    assert not any(row["importance_validated"] for row in rows)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (b"hello", "not JSON"),
        (b"[" * 5000, "not JSON"),
        (b'{"word": "n\xe3o"}', "not UTF-8"),
        (b'{"word": "' + b"a" * 200_000 + b'"}', "longer than"),
        (["hello"], "not an object"),
        ({"text": "hello"}, '{"word": "hello"}'),
        ({"word": 7}, "must be text"),
        ({"word": "\ud800"}, "half of a Unicode character"),
        ({"word": "a", "speaker": []}, "speaker must be"),
        ({"word": "a", "start": "1"}, "start must be a number"),
        ({"word": "a", "end": float("nan")}, "end must be a number"),
        ({"flush": "no"}, "true or false"),
    ],
    ids=range(12),
)
def test_a_bad_line_is_named_and_the_stream_goes_on(command, line, message):
    status, rows, errors = command([{"word": "we"}, line, {"word": "went"}], "--lang", "en")
    assert (status, [row["word"] for row in rows]) == (1, ["we", "went"])
    assert errors.startswith("cesura: Line 2 is skipped.")
    assert message in errors
    assert errors.count("\n") == 1


def test_the_command_answers_while_its_input_is_open():
    arguments = ["cesura", "stream", "--lang", "en", "--look-ahead", "1"]
    with subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
        for lines, word in [(b'{"word": "we"}\n{"word": "went"}\n', "we"), (b'{"flush": true}\n', "went")]:
            process.stdin.write(lines)
            assert select.select([process.stdout], [], [], 120)[0]
            assert json.loads(process.stdout.readline())["word"] == word
        assert process.communicate()[0] == b""
    assert process.returncode == 0
