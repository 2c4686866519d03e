from dataclasses import replace
from itertools import pairwise

import pytest
import textgrid
from hypothesis import given
from hypothesis import strategies as st

import cesura
from cesura import CesuraError, Transcript, Word
from cesura.cli import main
from cesura.formats import WRITERS, write
from cesura.formats.source import Source
from cesura.reading import from_source
from test_formats_reading import STORY, chat, srt, texts, times

AWKWARD = [
    "<script>",
    "a->b",
    'a"b',
    "R&D",
    "=cmd",
    "$(x)",
    "don’t",
    "20,00",
    "007",
    "0",
    "xxx",
    "ca-",
]


def parsed(text, kind):
    return from_source(Source(text, "a", "a", "en"), f".{kind}")


def reread(transcript, kind):
    return parsed(write(transcript, kind).text, kind)


def with_ends(transcript, *ends):
    words = (replace(word, boundary=word.text in ends) for word in transcript.words)
    return replace(transcript, words=tuple(words))


def timed(text, speaker=""):
    words = (Word(word, speaker, start=n, end=n + 0.5) for n, word in enumerate(text.split()))
    return Transcript("a", "en", tuple(words))


def body(written):
    return [line for line in written.text.replace("\x15", "•").splitlines() if line[0] in "*%"]


@st.composite
def transcripts(draw):
    rows = st.tuples(
        st.sampled_from(["the", "the", "não", "Maria", "extraordinarily", *AWKWARD]),
        st.sampled_from(["A", "A", "A", "Dr João", "2"]),
        st.sampled_from([False, False, False, True]),
        st.sampled_from([True, True, True, False]),
        st.integers(0, 900),
    )
    words, now = [], 0
    for text, speaker, boundary, is_timed, gap in draw(st.lists(rows, min_size=1, max_size=30)):
        start, now = now + gap, now + gap + 200
        word = Word(text, speaker, boundary, start=start / 1000, end=now / 1000)
        words.append(word if is_timed else replace(word, start=None, end=None, span=(word.start, word.end)))
    return Transcript("a", "en", tuple(words))


@pytest.mark.parametrize("kind", ["cha", "textgrid"])
@given(transcripts())
def test_no_word_is_lost_reordered_or_respelled_and_no_time_invented(kind, transcript):
    back = reread(transcript, kind)
    assert texts(back) == texts(transcript)
    for before, after in zip(transcript.words, back.words, strict=True):
        assert (after.start, after.end) in [(None, None), (before.start, before.end)]
        start, end = before.span or (before.start, before.end)
        assert after.span[0] <= start < end <= after.span[1]
        assert kind == "cha" or after.speaker == before.speaker
    assert all(one.span[0] <= following.span[0] for one, following in pairwise(back.words))


@pytest.mark.parametrize("kind", ["cha", "textgrid"])
@given(transcripts())
def test_sentences_survive_as_a_person_s(kind, transcript):
    words = transcript.words
    ends = [one.boundary or one.speaker != following.speaker for one, following in pairwise(words)] + [True]
    back = reread(transcript, kind)
    assert [word.boundary for word in back.words] == ends
    assert back.is_segmented


RICH = chat(
    "@Participants:\tPAR Participant",
    "@ID:\teng|x|PAR|||||Participant|||",
    "@Media:\ta, audio",
    "*PAR:\t&-uh <the girl> [/] a girl  went\n\thome , she slept . •0_4000•",
    "%mor:\tdet|a n|girl",
    "%xodd:\tanything",
    "*PAR:\tvery well ! •4000_5000•",
    "@G:\tsecond task",
    "*PAR:\tnow this one . [+ exc]",
    "*PAR:\t&=laughs .",
)


def test_chat_comes_back_as_it_was():
    assert write(cesura.analyze(parsed(RICH, "cha")), "cha").text == RICH


def test_resegmented_chat_keeps_its_markup_and_gets_no_invented_bullet():
    written = write(with_ends(parsed(RICH, "cha"), "the", "home", "this"), "cha")
    assert body(written) == [
        "*PAR:\t&-uh <the girl> [/] a girl went home .",
        "*PAR:\tshe slept very well !",
        "*PAR:\tnow this one . [+ exc]",
        "*PAR:\t&=laughs .",
    ]
    assert "@Comment:\tBefore resegmenting: %xodd: anything" in written.text
    assert [note[0] for note in written.notes] == ["4", "2"]


@given(st.lists(st.booleans(), min_size=14, max_size=14))
def test_any_resegmentation_of_chat_keeps_every_word_and_code(ends):
    transcript = parsed(RICH, "cha")
    words = tuple(replace(word, boundary=end) for word, end in zip(transcript.words, ends, strict=True))
    written = write(replace(transcript, words=words), "cha")
    assert texts(parsed(written.text, "cha")) == texts(transcript)
    assert any("<the girl> [/] a" in line for line in body(written))


def test_new_chat_has_its_headers_bullets_and_word_times():
    written = write(with_ends(timed("hi go on", "Dr João"), "hi"), "cha")
    assert written.text.splitlines()[:6] == [
        "@UTF8",
        "@Begin",
        "@Languages:\teng",
        "@Participants:\tDRJOAO Dr_João Unidentified",
        "@ID:\teng|cesura|DRJOAO|||||Unidentified|||",
        "@Media:\ta, audio",
    ]
    assert body(written)[2:] == ["*DRJOAO:\tgo on . •1000_2500•", "%wor:\tgo •1000_1500• on •2000_2500• ."]


def test_typed_text_becomes_chat_without_bullets_and_its_notes_are_no_words():
    written = write(parsed("INV: Well, ((laughs)) is it <b>?", "txt"), "cha")
    assert body(written) == ["*INV:\tWell [^ laughs] , is it b [% typed: %3Cb%3E] ?"]
    assert "@Media" not in written.text


def test_utterances_and_intervals_are_timed_only_where_a_time_is_known():
    transcript = with_ends(parsed(srt("go on", "now it", "ends", "here"), "srt"), "now", "ends", "here")
    assert body(write(transcript, "cha")) == [
        "*UNK:\tgo on now .",
        "*UNK:\tit ends .",
        "*UNK:\there . •4000_5000•",
    ]
    assert [s.text for s in reread(transcript, "textgrid").sentences] == ["go on now", "it ends", "here"]


def test_another_reader_opens_the_textgrid(tmp_path):
    words = [Word("a", "P", start=0.5, end=1.1), Word('b"c', "P", True, start=1, end=2)]
    words += [Word("yes", "D", start=1.5, end=3), Word("7", "D", True)]
    (tmp_path / "a.TextGrid").write_text(write(Transcript("a", "en", tuple(words)), "textgrid").text)
    tiers = textgrid.TextGrid.fromFile(tmp_path / "a.TextGrid")
    assert {tier.name: [(i.minTime, i.maxTime, i.mark) for i in tier if i.mark] for tier in tiers} == {
        "P - sentences": [(0.5, 2, 'a b"c')],
        "P - words": [(0.5, 1, "a"), (1, 2, 'b"c')],
        "D - sentences": [(1.5, 3, "yes 7")],
        "D - words": [(1.5, 3, "yes")],
    }


@pytest.mark.parametrize("kind", ["srt", "vtt", "textgrid"])
def test_a_format_that_needs_times_says_what_has_none(kind):
    with pytest.raises(CesuraError, match=r"has no times.*--audio"):
        write(parsed(STORY, "txt"), kind)
    with pytest.raises(CesuraError, match='no times for "now this one'):
        write(parsed(RICH.replace("this one", "this one" + " again" * 20), "cha"), kind)


@pytest.mark.parametrize("kind", WRITERS)
def test_segment_writes_each_format(kind, tmp_path, capsys):
    (tmp_path / "a.ctm").write_text("".join(f"a 1 {n} 0.5 {word}\n" for n, word in enumerate(STORY.split())))
    assert main(["segment", str(tmp_path / "a.ctm"), "--format", kind.upper(), "--punctuate"]) == 0
    back = parsed(capsys.readouterr().out, kind)
    assert texts(back) == STORY
    assert kind in ("srt", "vtt") or times(back) == times(timed(STORY))
