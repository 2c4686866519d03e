import textgrid

from cesura.corpora.nurc import read_nurc
from cesura.corpora.punctuated import read_earnings, read_iwslt, read_mupe, read_osce, read_swda


def write(folder, name, text):
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


def shown(transcript):
    return " ".join(word.text + word.mark + "|" * word.boundary for word in transcript.words)


def test_mupe_has_turns_inside_a_line_and_dots_that_end_sentences(tmp_path):
    (interview,) = read_mupe(
        [write(tmp_path, "a.txt", "[P/1] Onde? [R] Bom, lá... no sul... Era frio (risos).")]
    )
    assert shown(interview) == "Onde?| Bom, lá no sul.| Era frio.|"
    assert [word.speaker for word in interview.words[:2]] == ["P1", "R"]


def test_swda_leaves_out_the_conversations_with_importance_scores(tmp_path):
    text = 'A|Uh, we left,|sd\nA|was it "late?" *a comment|qy\nB|Yes|ny\n'
    files = [write(tmp_path, name, text) for name in ("train/2450.txt", "val/9999.txt")]
    (kept,) = read_swda(files)
    assert (kept.id, kept.group, shown(kept)) == ("9999", "tuning", "Uh, we left, was it late?| Yes|")


def test_iwslt_joins_clitics_and_keeps_their_marks(tmp_path):
    (talk,) = read_iwslt([write(tmp_path, "test2011", "we\tO\ndo\tO\nn't\tPERIOD\nwhy\tO\n--\tQUESTION\n")])
    assert (talk.group, shown(talk)) == ("test", "we don't.| why?|")


def test_no_call_is_both_trained_on_and_timed(tmp_path):
    text = "token|speaker|ts|endTs|punctuation\nHi|0|1.0|1.5|\n<laugh>|0|||.\nSo|0|||,\nyes|0|2|3|\n"
    files = [write(tmp_path, f"{number}.aligned.nlp", text) for number in range(5)]
    timed, others = (read_earnings(files, timed=flag) for flag in (True, False))
    assert ([call.id for call in timed], [call.id for call in others]) == (["0", "4"], ["1", "2", "3"])
    assert shown(timed[0]) == "Hi.| So, yes|"
    assert [word.start for word in timed[0].words] == [1, None, 2]


def test_no_interview_with_audio_is_trained_on(tmp_path):
    files = [write(tmp_path, f"{name}.txt", "D: Any pain?\np; No.") for name in ("CAR0001", "RES0001")]
    (heard,), (other,) = read_osce(files, [tmp_path / "CAR0001.mp3"]), read_osce(files)
    assert (heard.id, heard.group, other.id, other.group) == ("CAR0001", "", "RES0001", "training")
    assert [word.speaker for word in other.words] == ["D", "D", "P"]


def test_nurc_s_boundaries_fall_on_the_timed_words_even_where_the_two_files_differ(tmp_path):
    tiers = {
        "a": ("TB-l1", [(0, 3, "ela:: SAIU... ((riso)) ce/"), (3, 4, "..."), (4, 7, "ahn e voltou")]),
        "a_concatenated": (
            "palavras-grafemas",
            [(0, 1, "ela"), (1, 2, "saiu"), (2, 3, "cedo"), (5, 6, "e"), (6, 7, "voltou")],
        ),
    }
    for name, (tier_name, intervals) in tiers.items():
        grid, tier = textgrid.TextGrid(), textgrid.IntervalTier(tier_name)
        for interval in intervals:
            tier.add(*interval)
        grid.append(tier)
        grid.write(str(tmp_path / f"{name}.TextGrid"))
    (recording,) = read_nurc(sorted(tmp_path.iterdir()))
    assert shown(recording) == "ela saiu cedo| e voltou|"
    assert recording.words[3].start == 5
