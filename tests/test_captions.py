import html
import re
from dataclasses import replace

import pytest
import webvtt
from hypothesis import given
from hypothesis import strategies as st

import cesura
from cesura import CesuraError, Transcript, Word
from cesura.cli import main
from cesura.formats import CaptionStyle, write
from test_formats_reading import STORY, texts
from test_formats_writing import AWKWARD, parsed, reread, transcripts, with_ends

LONG = "the girl went to the ball with her two sisters and she danced with the prince until the clock struck"
RECOGNISED = """1
00:00:01,000 --> 00:00:05,000
So the girl went to the ball, and Dr. Silva stayed at home with the two dogs. It was

2
00:00:05,000 --> 00:00:09,000
late [door slams] when she came back... and told him all about it.
>> What happened then?
"""


def spoken(text, seconds=0.35, speaker="", start=0):
    words = (
        Word(word, speaker, start=start + n * seconds, end=start + (n + 1) * seconds)
        for n, word in enumerate(text.split())
    )
    return Transcript("a", "en", tuple(words))


def joined(*parts):
    return Transcript("a", "en", tuple(word for part in parts for word in part.words))


def with_values(transcript, name, **values):
    words = (replace(word, **{name: values.get(word.text, 0)}) for word in transcript.words)
    return replace(transcript, words=tuple(words))


def shown(written):
    """Each cue's start and end in ms, and its lines as a player shows them."""
    return [
        (
            cue.start_in_milliseconds,
            cue.end_in_milliseconds,
            html.unescape(re.sub("<[^>]*>", "", cue.raw_text)).split("\n"),
        )
        for cue in webvtt.from_string(written.text).captions
    ]


def cues(transcript, **limits):
    return shown(write(transcript, "vtt", style=CaptionStyle(**limits)))


def lines(transcript, **limits):
    return [its_lines for _, _, its_lines in cues(transcript, **limits)]


def count_in(written, note):
    return sum(int(each.split()[0]) for each in written.notes if note in each)


@st.composite
def untidy_transcripts(draw):
    """With times that overlap, run backwards, last nothing or are missing. Each word names its speaker."""
    rows = st.tuples(
        st.sampled_from(["a", "não", "extraordinarily", "x" * 45, "<b>", "-->", "&amp;", *AWKWARD]),
        st.sampled_from("AAAAB"),
        st.sampled_from([False] * 5 + [True]),
        st.sampled_from([0, 0, 0, 0.3, 9, -1]),
        st.sampled_from([0.3, 0.3, 0.1, 0, None]),
        st.floats(0, 1),
    )
    words, now = [Word("Aa", "A", start=0, end=0.2, importance=1)], 0.2
    for text, speaker, boundary, gap, length, score in draw(st.lists(rows, max_size=20)):
        times = {} if length is None else {"start": now + gap, "end": (now := now + gap + length)}
        words.append(
            Word(speaker + text, speaker, boundary, importance=score, comma_probability=score, **times)
        )
    return Transcript("a", "en", tuple(words))


styles = st.builds(
    CaptionStyle,
    line_length=st.integers(10, 50),
    lines=st.integers(1, 3),
    reading_speed=st.integers(5, 30),
    delay=st.sampled_from([0, 0.5]),
    highlight=st.booleans(),
)


@given(untidy_transcripts(), styles)
def test_every_word_is_shown_once_in_order_and_limits_hold_or_are_counted(transcript, style):
    written = write(transcript, "vtt", style=style)
    result = shown(written)
    words = [" ".join(its_lines).split() for _, _, its_lines in result]
    assert [word for cue in words for word in cue] == texts(transcript).split()
    times = [time for start, end, _ in result for time in (start, end)]
    assert times == sorted(times)
    assert all(start < end and len(its_lines) <= style.lines for start, end, its_lines in result)

    too_long = [line for *_, its_lines in result for line in its_lines if len(line) > style.line_length]
    assert not any(" " in line for line in too_long)
    assert count_in(written, "longer than a line") == len(too_long)
    too_fast = [
        1000 * len(" ".join(text)) / (end - start) > style.reading_speed for start, end, text in result
    ]
    assert count_in(written, "characters a second") == sum(too_fast)

    remaining = iter(transcript.words)
    for cue in words:
        *opening, last = (next(remaining) for _ in cue)
        assert all(not word.boundary and word.speaker == last.speaker for word in opening)


@pytest.mark.parametrize("kind", ["srt", "vtt"])
@given(transcripts())
def test_words_and_speakers_are_read_back(kind, transcript):
    back = reread(transcript, kind)
    assert [(w.text, w.speaker) for w in back.words] == [(w.text, w.speaker) for w in transcript.words]


@given(st.lists(st.tuples(st.integers(1, 12), st.booleans()), min_size=1, max_size=40))
def test_speech_within_the_reading_speed_gives_captions_within_it_and_on_time(rows):
    words, now = [], 0
    for letters, boundary in rows:
        words.append(Word("a" * letters, boundary=boundary, start=now, end=(now := now + (letters + 1) / 20)))
    remaining = iter(words)
    for start, end, its_lines in cues(Transcript("a", "en", tuple(words))):
        first, *_ = [next(remaining) for _ in " ".join(its_lines).split()]
        assert 1000 * len(" ".join(its_lines)) <= 20 * (end - start)
        assert 0 <= start - round(1000 * first.start) <= 500


@pytest.mark.parametrize("name", ["boundary_probability", "comma_probability"])
@pytest.mark.parametrize("word", ["ball", "sisters", "danced"])
def test_a_long_sentence_is_cut_at_its_likeliest_gap(name, word):
    first, _ = lines(with_values(spoken(LONG), name, **{word: 0.3}))
    assert first[-1].endswith(word)


def test_a_line_breaks_at_its_likeliest_gap_and_else_evenly():
    transcript = spoken("when it was late the girl ran home to her father")
    assert lines(transcript) == [["when it was late the girl", "ran home to her father"]]
    likely = with_values(transcript, "comma_probability", late=0.3)
    assert lines(likely) == [["when it was late", "the girl ran home to her father"]]


def test_a_pause_draws_the_break():
    opening = "the girl went to the ball"
    transcript = joined(spoken(opening), spoken(LONG.removeprefix(opening), start=3))
    assert lines(transcript)[0] == [opening]


def test_a_light_word_opens_a_line_rather_than_closing_one():
    transcript = with_values(spoken("two girls walked along the beaches near home"), "importance", along=0.6)
    assert lines(transcript) == [["two girls walked along", "the beaches near home"]]
    transcript = with_values(transcript, "importance", walked=0.6, beaches=0.6)
    assert lines(transcript) == [["two girls walked", "along the beaches near home"]]


def test_the_likeliest_gap_is_passed_over_where_it_would_force_worse_ones():
    transcript = with_values(spoken("aaaa bbbb cccc dddd", 1), "comma_probability", aaaa=0.4, bbbb=0.2)
    assert lines(transcript, line_length=10, lines=1) == [["aaaa bbbb"], ["cccc dddd"]]


def test_a_break_makes_room_for_the_reading_speed():
    transcript = joined(spoken("aaaa bbbb cccc", 0.1), spoken("dddd", 3, start=0.3), spoken("z", 1, "B", 3.3))
    transcript = with_values(transcript, "comma_probability", cccc=0.4)
    assert lines(transcript, line_length=14, lines=1, reading_speed=100)[0] == ["aaaa bbbb cccc"]
    assert lines(transcript, line_length=14, lines=1, reading_speed=5)[0] == ["aaaa"]


def test_a_cue_is_not_shown_long_before_its_last_word():
    assert lines(joined(spoken("and then"), spoken("she left", start=20))) == [["and then"], ["she left"]]


def test_fast_speech_borrows_silence_then_a_little_delay_and_the_rest_is_reported():
    fast = with_ends(spoken("nineteen characters twenty more characters", 0.2), "characters")
    assert [cue[:2] for cue in cues(fast, delay=0)] == [(0, 400), (400, 1500)]
    assert [cue[:2] for cue in cues(fast)] == [(0, 900), (900, 2000)]
    assert write(fast, "srt").notes == (
        "1 of 2 caption(s) have over 20 characters a second, since the speech is that fast. "
        "The fastest, at 00:00:00.000, has 21.1.",
    )
    assert write(fast, "srt", style=CaptionStyle(delay=1)).notes == ()


def test_a_speaker_who_is_talking_over_another_waits_and_later_cues_catch_up():
    parts = spoken("we went there", 1, "A"), spoken("yes", 0.4, "B", 1), spoken("ok", 1, "A", 9)
    written = write(joined(*parts), "vtt")
    assert shown(written) == [(0, 2000, ["we went there"]), (2000, 2800, ["yes"]), (9000, 10000, ["ok"])]
    assert "is 1.0 s late" in written.notes[0]


def test_a_recogniser_s_captions_are_recut_at_estimated_times():
    written = write(parsed(RECOGNISED, "srt"), "vtt")
    assert [" ".join(its_lines) for *_, its_lines in shown(written)] == [
        "So the girl went to the ball,",
        "and Dr. Silva stayed at home with the two dogs.",
        "It was late [door slams] when she came back... and told him all about it.",
        ">> What happened then?",
    ]
    # The first cue has 30 of its caption's 85 characters.
    assert shown(written)[0][:2] == (1000, pytest.approx(1000 + 4000 * 30 / 85, abs=100))
    assert count_in(written, "estimated time") == 3


def test_a_title_stays_with_its_name_whatever_the_model_says():
    first, title, name = spoken("please Mr. Li").words
    title = replace(title, boundary=True, boundary_source="model", boundary_probability=0.9)
    assert lines(Transcript("a", "en", (first, title, name)), line_length=10) == [["please", "Mr. Li"]]


def test_captions_that_stay_up_beside_the_next_do_not_make_it_late():
    text = "".join(f"{n}\n00:00:{2 * n:02},000 --> 00:00:{2 * n + 4:02},000\nOn we go.\n\n" for n in range(9))
    assert [start for start, *_ in cues(parsed(text, "srt"))] == list(range(0, 18000, 2000))


def test_a_slow_caption_stays_whole():
    assert cues(parsed("00:00:00,000 --> 00:00:30,000\nThank you.", "srt")) == [(0, 30000, ["Thank you."])]


def test_untimed_words_at_the_ends_stay_beside_the_timed_ones():
    words = (Word("in", boundary=True), Word("May", boundary=True, start=60, end=61), Word("1990"))
    result = cues(Transcript("a", "en", words))
    assert [its_lines for *_, its_lines in result] == [["in"], ["May"], ["1990"]]
    assert 59_000 < result[0][0] < result[-1][1] < 63_000


@pytest.mark.parametrize("kind", ["srt", "vtt"])
def test_a_user_s_text_is_never_caption_markup(kind):
    text = write(spoken("<script> --> {\\an8} &lt;"), kind).text
    assert parsed(text, kind).sentences[0].text == "<script> --> {\\an8} &lt;"
    assert ("<" in text, text.count("-->"), "{\\" in text) == (False, 1, False)


def test_important_words_are_bold_without_their_marks_and_unvalidated_scores_say_so():
    transcript = parsed("00:00:01,000 --> 00:00:05,000\no lobo, a avó [lobos] e R&D", "srt")
    transcript = with_values(transcript, "importance", lobo=0.7, avó=0.6, **{"R&D": 1})
    written = write(transcript, "vtt", style=CaptionStyle(highlight=True))
    assert "o <b>lobo</b>, a avó [lobos] e <b>R&amp;D</b>" in written.text
    assert re.search("^NOTE .*unvalidated", written.text, re.MULTILINE)
    assert "unvalidated" in written.notes[-1]
    validated = replace(transcript, importance_validated=True)
    text = write(validated, "vtt", style=CaptionStyle(highlight=True, highlight_from=0.5)).text
    assert ("<b>avó</b>" in text, "unvalidated" in text) == (True, False)
    assert "<b>" not in write(transcript, "vtt").text


@pytest.mark.parametrize(
    ("kind", "message"), [("srt", "Only VTT"), ("vtt", "no importance scores"), ("cha", "for srt and vtt")]
)
def test_a_highlight_that_cannot_be_given_is_an_error(kind, message):
    with pytest.raises(CesuraError, match=message):
        write(spoken(STORY), kind, style=CaptionStyle(highlight=True))


def test_segment_recuts_captions_within_the_limits_given(tmp_path, capsys):
    (tmp_path / "a.srt").write_text(RECOGNISED)
    limits = ["--line-length", "20", "--lines", "1", "--reading-speed", "12", "--highlight-from", "0"]
    assert main(["segment", str(tmp_path / "a.srt"), "--format", "vtt", *limits]) == 0
    printed = capsys.readouterr()
    captions = webvtt.from_string(printed.out).captions
    assert all(len(cue.lines) == 1 and len(cue.text) <= 20 for cue in captions)
    typed = " ".join(sentence.text for sentence in cesura.read(tmp_path / "a.srt").sentences)
    assert " ".join(cue.text for cue in captions) == typed
    assert "<b>girl</b>" in printed.out
    assert "over 12 characters a second" in printed.err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--lines", "3"], "--lines needs --format srt or vtt"),
        (["--format", "srt", "--highlight"], "--highlight needs --format vtt"),
        (["--format", "srt", "--lines", "0"], "whole number from 1 to 6"),
        (["--format", "srt", "--reading-speed", "nan"], "--reading-speed"),
    ],
)
def test_a_bad_limit_is_named_before_the_file_is_read(options, message, capsys):
    assert main(["segment", "missing.srt", *options]) == 1
    assert message in capsys.readouterr().err
