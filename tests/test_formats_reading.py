import json
import subprocess
import sys

import pytest

import cesura
from cesura import CesuraError
from cesura.cli import main

STORY = "the girl went to the ball and she lost her shoe then the prince found it and he went to look for her"


@pytest.fixture
def read(tmp_path):
    def run(name, text, encoding="utf-8", **options):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return cesura.read(tmp_path / name, **options)

    return run


def texts(transcript):
    return " ".join(word.text for word in transcript.words)


def times(transcript):
    return [(word.start, word.end) for word in transcript.words]


def by_person(transcript):
    return [
        word.text for word in cesura.analyze(transcript, lang="en").words if word.boundary_source == "person"
    ]


def pauses(transcript):
    return [word.pause_after for word in cesura.analyze(transcript, lang="en").words]


def chat(*lines, language="eng"):
    return "\n".join(["@UTF8", "@Begin", f"@Languages:\t{language}", *lines, "@End", ""]).replace("•", "\x15")


def textgrid(*tiers, is_long=False):
    def line(name, value):
        value = '"' + value.replace('"', '""') + '"' if isinstance(value, str) else value
        return f"{name} = {value} " if is_long else str(value)

    lines = ['File type = "ooTextFile"', 'Object class = "TextGrid"', "", line("xmin", 0), line("xmax", 9)]
    lines += ["tiers? <exists>" if is_long else "<exists>", line("size", len(tiers))]
    for number, (name, intervals) in enumerate(tiers, 1):
        lines += [f"item [{number}]:"] * is_long + [line("class", "IntervalTier"), line("name", name)]
        lines += [line("xmin", 0), line("xmax", 9), line("intervals: size", len(intervals))]
        for index, interval in enumerate(intervals, 1):
            lines += [f"intervals [{index}]:"] * is_long + list(map(line, ["xmin", "xmax", "text"], interval))
    return "\n".join(lines) + "\n"


def srt(*cues):
    return "\n".join(
        f"{n}\n00:00:{n:02},000 --> 00:00:{n + 1:02},000\n{cue}\n" for n, cue in enumerate(cues, 1)
    )


def test_chat_words_are_all_that_was_said_without_markup(read):
    line = "*PAR:\t&-uh <the do:g> [//] the cat@q &=laughs (.) xxx 0is (be)cause &+fr dere [: there]"
    line += "\n\t, ok +... [+ x]"
    transcript = read("a.cha", chat(line, "%mor:\tn|dog"))
    assert texts(transcript) == "uh the dog the cat because fr dere ok"
    assert transcript.sentences[0].text == " ".join(line.split()[1:])


def test_chat_utterances_stay_whole_even_one_to_a_turn_unless_resegmented(read):
    transcript = read("a.cha", chat(f"*PAR:\t{STORY} .", "*INV:\tand then ?", f"*PAR:\t{STORY} +..."))
    result = cesura.analyze(transcript)
    assert [len(sentence.words) for sentence in result.sentences] == [
        len(STORY.split()),
        2,
        len(STORY.split()),
    ]
    assert [word.mark for word in result.words if word.boundary] == [".", "?", "."]
    resegmented = cesura.analyze(transcript, resegment=True)
    assert by_person(transcript) == ["her", "then", "her"]
    assert not resegmented.is_segmented
    assert by_person(resegmented) == []


def test_a_bullet_times_the_utterance_and_only_a_wor_tier_times_words(read):
    assert times(read("a.cha", chat("*PAR:\tyes . •0_900•"))) == [(None, None)]
    wor = "%wor:\ta •0_100• b •300_400• c •800_900• d xxx •900_990• ."
    transcript = read("a.cha", chat("*PAR:\ta b &=coughs c d xxx . •0_990•", wor))
    assert times(transcript) == [(0, 0.1), (0.3, 0.4), (0.8, 0.9), (None, None)]
    assert pauses(transcript) == [0.2, None, None, None]


def test_a_time_that_fits_either_of_two_equal_words_goes_to_neither(read):
    transcript = read("a.cha", chat("*PAR:\tI [/] I go .", "%wor:\tI •0_100• go •100_200• ."))
    assert times(transcript) == [(None, None), (None, None), (0.1, 0.2)]


def test_the_language_is_the_option_s_else_the_header_s_else_the_text_s(read):
    line = f"*PAR:\t{STORY} ."
    assert read("a.cha", chat(line, language="deu"), lang="pt-BR").language == "pt"
    assert read("a.cha", chat("*PAR:\tbanana .", language="por, eng")).language == "pt"
    assert read("a.cha", line).language == "en"
    with pytest.raises(CesuraError, match="not deu"):
        cesura.analyze(read("a.cha", chat(line, language="deu")))


@pytest.mark.parametrize("is_long", [False, True])
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_textgrids_read_alike_in_every_layout_and_encoding(read, is_long, encoding):
    words = [(0, 1e-05, "sil"), (1, 2, "não"), (2, 3, ""), (3, 4, '"é"'), (4, 5, "<unk>"), (8, 9.015, "só")]
    text = textgrid(("phones", [(1, 2, "n")]), ("words", words), is_long=is_long).replace("\n", "\r\n")
    transcript = read("a.TextGrid", text, encoding)
    assert (texts(transcript), times(transcript)) == ("não é só", [(1, 2), (3, 4), (8, 9.015)])
    assert [word.pause_after for word in cesura.analyze(transcript).words] == [1, None, None]


def test_a_word_after_an_interval_of_no_length_is_kept(read):
    assert texts(read("a.TextGrid", textgrid(("words", [(1, 1, ""), (1, 2, "kept")])))) == "kept"


def test_utterance_tiers_are_speakers_and_give_no_word_times_or_boundaries(read):
    ana = ("Ana", [(0, 1, "the girl\nitem [2]: went"), (1, 2, "to the ball"), (5, 6, "yes")])
    transcript = read("a.textgrid", textgrid(ana, ("INV", [(3, 4, "mhm")]), is_long=True))
    assert [word.speaker for word in transcript.words[-3:]] == ["Ana", "INV", "Ana"]
    assert set(times(transcript)) == {(None, None)}
    assert transcript.words[-1].span == (5, 6)
    assert "went" not in by_person(transcript)


def test_an_ambiguous_tier_is_named_and_the_option_settles_it(read):
    text = textgrid(("words", [(0, 1, "one")]), ("words", [(0, 1, "two")]), ("mood", [(0, 1, "sad")]))
    for options in ({}, {"tier": "words"}):
        with pytest.raises(CesuraError, match=r'"words" \(1\), "words" \(2\).*--tier'):
            read("a.TextGrid", text, **options)
    assert texts(read("a.TextGrid", text, tier="2")) == "two"
    assert texts(read("a.TextGrid", text, tier=["1", "mood"])) == "one sad"
    with pytest.raises(CesuraError, match=r'"Ana".*"mood"'):
        read("a.TextGrid", textgrid(("Ana", [(0, 1, "it broke")]), ("mood", [(0, 1, "sad")])))
    with pytest.raises(CesuraError, match="no tiers"):
        read("a.txt", STORY, tier="words")


def test_a_word_tier_takes_the_punctuation_of_utterances_that_agree_with_it(read):
    words = ("words", [(0, 1, "hi"), (1, 2, "go"), (2, 3, "on")])
    transcript = read("a.TextGrid", textgrid(words, ("utterances", [(0, 3, "Hi! Go on.")])))
    assert (by_person(transcript), times(transcript)[1]) == (["Hi", "on"], (1, 2))
    assert texts(read("a.TextGrid", textgrid(words, ("utterances", [(0, 3, "other text")])))) == "hi go on"
    with pytest.raises(CesuraError, match="different words between 0 and 1 s"):
        read("a.TextGrid", textgrid(words, ("sentences", [(0, 1, "go"), (1, 3, "hi on")])))


def test_overlap_cuts_no_phrase_and_listening_is_no_pause(read):
    talker = [(n, n + 1, word) for n, word in enumerate(["we", "went", "home", "early"])]
    listener = [(0.5, 0.8, "mhm"), (3.2, 3.6, "yes")]
    transcript = read("a.TextGrid", textgrid(("A - words", talker), ("B - words", listener)))
    assert texts(transcript) == "we went home early mhm yes"
    assert pauses(transcript) == [0, 0, 0, None, None, None]


def test_elan_reads_each_participant_s_text_and_leaves_out_translations(read):
    def tier(name, who, *annotations):
        body = "".join(
            f'<ANNOTATION><{kind}_ANNOTATION ANNOTATION_ID="{text}" {link}>'
            f"<ANNOTATION_VALUE>{text}</ANNOTATION_VALUE></{kind}_ANNOTATION></ANNOTATION>"
            for kind, link, text in annotations
        )
        return f'<TIER TIER_ID="{name}" PARTICIPANT="{who}" LANG_REF="por">{body}</TIER>'

    def aligned(start, end, text):
        return "ALIGNABLE", f'TIME_SLOT_REF1="t{start}" TIME_SLOT_REF2="t{end}"', text

    slots = "".join(f'<TIME_SLOT TIME_SLOT_ID="t{n}" TIME_VALUE="{n}000"/>' for n in range(4))
    text = (
        '<?xml version="1.0" encoding="UTF-8"?><ANNOTATION_DOCUMENT>'
        f'<TIME_ORDER>{slots}<TIME_SLOT TIME_SLOT_ID="tx"/></TIME_ORDER>'
        + tier("ref@A", "Ana", aligned(2, 3, "r1"))
        + tier("tx@A", "Ana", ("REF", 'ANNOTATION_REF="r1"', "pão &amp; mel"))
        + tier("ft@A", "Ana", ("REF", 'ANNOTATION_REF="r1"', "bread"))
        + tier("E", "", aligned("x", 1, "dia"), aligned(0, "x", "bom"))
        + "</ANNOTATION_DOCUMENT>"
    )
    transcript = read("a.eaf", text)
    assert (texts(transcript), transcript.language) == ("bom dia pão & mel", "pt")
    assert {(word.speaker, word.span, word.start) for word in transcript.words} == {
        ("E", (0, 1), None),
        ("Ana", (2, 3), None),
    }


def test_captions_breaks_and_marks_are_no_person_s_boundaries(read):
    transcript = read(
        "a.srt", srt("<i>the girl\nwent...</i>", "{\\an8}[door\nslams] ...home. It was", "1945")
    )
    assert texts(transcript) == "the girl went home It was 1945"
    assert (by_person(transcript), transcript.words[3].typed[-5:]) == ([], "home.")
    assert set(times(transcript)) == {(None, None)}
    assert (transcript.notes, transcript.is_recognised) == ((), False)
    assert by_person(read("a.srt", srt("- Who? Me?\n- Yes. You."))) == ["Me"]


def test_captions_name_speakers_by_voice_tags_or_labels(read):
    text = (
        "WEBVTT\nLanguage: pt-BR\n\nNOTE not\nsaid\n\nSTYLE\n::cue { color: red }\n\nintro\n"
        "00:01.000 --> 00:02.000 align:start\n<v.loud Ana Lima>a <c.x>b</c></v>\n<v Rui>&lt;i&gt; <script>\n"
    )
    transcript = read("a.vtt", text)
    assert [(w.speaker, w.text) for w in transcript.words[1:]] == [
        ("Ana Lima", "b"),
        ("Rui", "<i>"),
        ("Rui", "<script>"),
    ]
    assert transcript.language == "pt"
    assert [word.speaker for word in read("a.srt", srt("D: hi", "there\nP: yes")).words] == ["D", "D", "P"]


def test_untidy_captions_lose_no_word_and_gain_none(read):
    transcript = read("a.srt", "00:00:01,5 --> 00:00:02,25\n<i so we\n\n\ufeff2\n" + srt("go\n\non")[2:])
    assert [(w.text, w.span) for w in transcript.words if w.text in ("we", "on")] == [
        ("on", (1, 2)),
        ("we", (1.5, 2.25)),
    ]
    text = "WEBVTT\n\n00:01.000 --> 00:02.000\na\n \nname\n00:02.000 --> 00:03.000\nb\n\nSTYLE\n::cue {}\n"
    assert texts(read("a.vtt", text)) == "a b"
    assert texts(read("a.srt", srt("", "a"))) == "a"


def test_rolling_captions_are_read_once_but_true_repetitions_stay(read):
    cues = [
        "00:00.000 --> 00:02.000\n \nno<00:00:00.500><c> way.</c>",
        "00:02.000 --> 00:02.010\nno way.\n ",
        "00:02.010 --> 00:04.000\nno way.\nno<00:00:02.500><c> way.</c>",
        "00:04.000 --> 00:04.010\nno way.\n ",
        "00:04.010 --> 00:06.000\nno way.\nreally",
    ]
    transcript = read("a.vtt", "\n\n".join(["WEBVTT", *cues]))
    assert (texts(transcript), by_person(transcript)) == ("no way no way really", [])
    assert transcript.is_recognised
    assert texts(read("a.srt", srt(*["I want it"] * 3))) == " ".join(["I want it"] * 3)
    assert texts(read("a.srt", srt("<u>go</u> on", "go <u>on</u>"))) == "go on"


def test_ctm_gives_word_times_and_a_speaker_for_each_channel(read):
    text = ";; note\nr A 0.1 0.2 the 0.9\nr B 2 1 yes\nr A 0.3 0.2 <sil>\nr A 0.5 0.2 end.\n"
    transcript = read("a.ctm", text)
    assert [(w.speaker, w.text, w.end) for w in transcript.words] == [
        ("A", "the", 0.3),
        ("A", "end", 0.7),
        ("B", "yes", 3),
    ]
    assert (pauses(transcript), by_person(transcript)) == ([0.2, None, None], [])
    assert transcript.is_recognised


def test_whisperx_numerals_are_untimed_and_its_punctuation_is_no_person_s(read):
    words = [{"word": "It", "start": 0, "end": 1}, {"word": "was", "start": 1.5, "end": 2}, {"word": "1945."}]
    words.append({"word": "Yes.", "start": 4, "end": 5})
    segment = {"start": 0, "end": 5, "text": " It was 1945. Yes.", "speaker": "S0", "words": words}
    for listed in (words, [word for word in words if "start" in word]):
        transcript = read(
            "a.json", json.dumps({"segments": [segment | {"words": listed}], "language": "english"})
        )
        assert (texts(transcript), transcript.language) == ("It was 1945 Yes", "en")
        assert (pauses(transcript), by_person(transcript)) == ([0.5, None, None, None], [])
        assert cesura.analyze(transcript).is_recognised


def test_whisper_s_pieces_join_and_backward_times_are_dropped(read):
    entries = [(" well", 1, 2), ("-known", 2, 3), (" man", 0, 1)]
    words = [dict(zip(("word", "start", "end"), entry, strict=True)) for entry in entries]
    transcript = read("a.json", json.dumps({"segments": [{"words": words}]}))
    assert (texts(transcript), times(transcript)) == ("well-known man", [(1, 3), (None, None)])
    assert "backwards" in transcript.notes[-1]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.cha", "@Begin\njust text\n", "line 2"),
        ("a.cha", "*PAR:\tthe [/ dog .\n", "not closed"),
        ("a.TextGrid", "just text", "not a TextGrid"),
        ("a.TextGrid", textgrid(("words", [(0, 1, "a"), (1, 2, "b")]))[:-6], "ends before its last"),
        ("a.TextGrid", textgrid(("words", [(2, 1, "a")])), "before it starts"),
        ("a.TextGrid", textgrid(("words", [(1, 2.5, "a")])).replace("2.5", "2,5"), "number is missing"),
        ("a.eaf", "<ANNOTATION_DOCUMENT>", "not valid XML"),
        ("a.eaf", "<html/>", "not an ELAN"),
        ("a.srt", srt("a", "b").replace("02,000 -->", "02,000 ->"), "damaged"),
        ("a.srt", srt("a") + "\n2\n00:0", "caption 2 has no times"),
        ("a.srt", "1\n00:00:01,000 --> 00:00:02,000word\na", "damaged"),
        ("a.vtt", "WEBVTT\n\n00:01.000 -> 00:02.000\nlost", "lost.*damaged"),
        ("a.vtt", "WEBVTT\n00:01.000 -> 00:02.000\nlost", "damaged"),
        ("a.vtt", "just text", "no caption"),
        ("a.ctm", "r 1 x 1 word", "line 1"),
        ("a.ctm", "r 1 nan 1 word", "not a number"),
        ("a.ctm", "r 1 0 1 a\ns 1 0 1 b", "2 recordings"),
        ("a.json", "{", "not valid JSON"),
        ("a.json", '{"segments": [{"text": 1}]}', "not Whisper's"),
        ("a.json", "null", "not Whisper's"),
    ],
)
def test_a_broken_file_is_named_with_its_cause(read, name, text, cause):
    with pytest.raises(CesuraError, match=f"{name}.*{cause}"):
        read(name, text)


def test_the_commands_take_a_tier_and_mark_portuguese_importance(tmp_path, capsys):
    path = tmp_path / "a.TextGrid"
    path.write_text(textgrid(("x", [(0, 1, "ela foi com o pai")]), ("y", [(0, 1, "she went")])), "utf-8")
    assert main(["importance", str(path)]) == 1
    assert main(["importance", str(path), "--tier", "x"]) == 0
    assert [line.split("\t")[2] for line in capsys.readouterr().out.splitlines()] == ["unvalidated"] * 5


def test_plain_text_imports_no_format_and_piped_captions_are_recognised():
    script = (
        "import io, sys; from cesura.cli import main\n"
        "def segment(text):\n"
        "    sys.stdin = io.TextIOWrapper(io.BytesIO(text.encode()))\n"
        "    main(['segment', '-', '--lang', 'en'])\n"
        "segment('hi')\n"
        "lazy = ('pandas', 'praatio', 'webvtt', 'cesura.formats.')\n"
        "print([name for name in sys.modules if name.startswith(lazy)])\n"
        f"segment({srt('yes')!r})"
    )
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert printed.splitlines() == ["hi", "['cesura.formats.caption_style', 'cesura.formats.source']", "yes"]
