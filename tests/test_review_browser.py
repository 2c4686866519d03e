import json
import re
import shutil
import signal
from urllib.parse import urlencode

import numpy as np
import pytest
import soundfile
from playwright.sync_api import expect

from browsing import Review, chromium
from cesura.cli import main
from cesura.review.doubts import rank_doubts
from cesura.review.playback import keep_playback
from studying import STORY, Study, read_rows

expect.set_options(timeout=60_000)

MARKUP = "<img src=x onerror=alert(1)>"
ODD_NAME = f"{MARKUP} #1 50% é&'\""


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


@pytest.fixture
def page(browser):
    """Fails the test at any fault in the page, and at any request beyond the disk and loopback."""
    page, faults = browser.new_page(viewport={"width": 1366, "height": 768}), []
    page.set_default_timeout(60_000)
    page.on("pageerror", lambda error: faults.append(error.stack))
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.accept()))
    page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
    own = ("file:", "data:", "http://127.0.0.1:")
    page.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
    yield page
    page.close()
    assert not faults


@pytest.fixture
def study(tmp_path):
    study = Study(tmp_path)
    study.add("story.txt", STORY)
    return study


@pytest.fixture
def spoken(study, sample):
    study.add("01.txt", re.sub(r"[.,?!]", "", (sample / "en/01.txt").read_text()))
    study.add("01.ogg", (sample / "en/01.ogg").read_bytes())
    study.run()
    return study


def visit(page, address, recording, **more):
    page.goto(f"{address.partition('#')[0]}#{urlencode({'recording': recording} | more)}")
    expect(page.locator("#transcript")).to_be_focused()


def report(study):
    return (study.out / "report.html").as_uri()


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def select(page, place):
    press(page, "Home", *["ArrowRight"] * place)


def saved(page):
    expect(page.locator("#saved")).to_have_text("Saved")


def shown_ends(page):
    lengths = page.evaluate(
        "[...document.querySelectorAll('.sentence')].map(s => s.querySelectorAll('.word').length)"
    )
    return set((np.cumsum(lengths) - 1).tolist())


def selected(page):
    return page.evaluate(
        "[...document.querySelectorAll('.word')].indexOf(document.querySelector('.selected'))"
    )


def record_playing(page):
    """Keeps each word that is highlighted, with the audio's time at that moment."""
    page.evaluate("""() => {
      window.heard = [];
      new MutationObserver(() => {
        const place = [...document.querySelectorAll('.word')].indexOf(document.querySelector('.spoken'));
        if (place >= 0) heard.push([place, document.querySelector('audio').currentTime]);
      }).observe(document.querySelector('#transcript'), { subtree: true, attributeFilter: ['class'] });
    }""")


def wait_for_silence(page):
    """Returns the last stretch that was played."""
    expect(page.locator("audio")).to_have_js_property("paused", True)
    return page.locator("audio").evaluate("({ played: p }) => [p.start(p.length - 1), p.end(p.length - 1)]")


def test_the_report_plays_from_a_clicked_word_and_follows_the_speech(page, spoken):
    page.goto(report(spoken))
    expect(page.locator("#plots svg").first).to_be_visible()
    page.get_by_role("link", name="01").click()
    for lane in ("Waveform", "F0", "Intensity", "Words"):
        expect(page.locator(f"#lanes svg[aria-label^={lane}]")).to_be_visible()
    words = spoken.words("01")
    assert shown_ends(page) == spoken.ends("01")

    place = next(place for place in range(55, 76) if words[place]["start"])
    expect(page.locator("audio")).to_have_js_property("readyState", 4)
    record_playing(page)
    page.locator(".word").nth(place).click()
    start, _ = wait_for_silence(page)
    assert start == pytest.approx(float(words[place]["start"]), abs=0.01)
    heard = page.evaluate("heard")
    assert heard[0][0] == place and len({spoken_place for spoken_place, _ in heard}) > 3
    # The clock runs on between the page's reading of it and the test's.
    lags = [seconds - float(words[spoken_place]["start"]) for spoken_place, seconds in heard]
    assert min(lags) > -0.01 and np.median(lags) < 0.2


def test_play_edit_reload_and_rerun(page, spoken):
    words, ends = spoken.words("01"), spoken.ends("01")
    threshold = json.loads((spoken.out / "models/text/model.json").read_text())["threshold"]
    ranking = rank_doubts([float(word["boundary_probability"]) for word in words[:-1]], threshold)
    first, second, *_ = sorted(ranking[:8].tolist())
    playback = {name: state for name, state in spoken.snapshot("01").items() if name.stem[:8] == "report-a"}

    with Review(spoken.out) as review:
        visit(page, review.address, "01")
        page.select_option("#breadth", "0.1")
        press(page, "n")
        assert selected(page) == first
        start, end = wait_for_silence(page)
        assert start < float(words[first]["end"]) < end < start + 6

        press(page, "b")
        assert shown_ends(page) == ends ^ {first}
        press(page, "u")
        assert shown_ends(page) == ends
        press(page, "Shift+U", "n", "k")
        expect(page.locator("#progress")).to_have_text("6 doubts left")
        count = page.locator("#own-measures tr", has_text=re.compile("^Sentences")).locator("td")
        expect(count).to_have_text(str(len(ends ^ {first})))

        page.reload()
        expect(page.locator("#transcript .decided")).to_have_count(2)
        assert shown_ends(page) == ends ^ {first}
        assert review.stop() == 0

    assert spoken.run() == []
    assert spoken.run(mattr_words=10) == ["01", "story"]
    assert spoken.ends("01") == ends ^ {first}
    assert [spoken.words("01")[place]["boundary_source"] for place in (first, second)] == ["correction"] * 2
    assert spoken.measures[0]["sentences"] == str(len(ends ^ {first}))
    assert playback and playback.items() <= spoken.snapshot("01").items()
    visit(page, report(spoken), "01")
    assert shown_ends(page) == ends ^ {first}


def test_the_browser_seeks_to_the_right_moment_of_a_long_copy(page, study):
    """Each second of the sound has a pitch of its own, so what the browser plays shows where it is."""
    study.run()
    hertz = np.repeat(300 + 100 * (np.arange(600) * 7 % 31), 16000)
    soundfile.write(study.source / "tones.wav", np.sin(2 * np.pi * np.cumsum(hertz) / 16000) / 2, 16000)
    keep_playback(study.source / "tones.wav", study.file("story", ""), study.source)
    with Review(study.out) as review:
        visit(page, review.address, "story")
        press(page, "Home")
        changes = page.evaluate("""async () => {
          const audio = document.querySelector('audio'), context = new AudioContext(), found = [];
          const ear = Object.assign(context.createAnalyser(), { fftSize: 1024, smoothingTimeConstant: 0 });
          context.createMediaElementSource(audio).connect(ear).connect(context.destination);
          for (const second of [512, 97, 333]) {
            audio.currentTime = second + 0.1;
            await audio.play();
            while (audio.currentTime < second + 0.95) {
              await new Promise((resolve) => setTimeout(resolve, 10));
              const levels = new Float32Array(ear.frequencyBinCount);
              ear.getFloatFrequencyData(levels);
              const loudest = Math.max(...levels);
              const hertz = levels.indexOf(loudest) * context.sampleRate / 1024;
              if (loudest > -30 && audio.currentTime > second + 0.3) found.push([audio.currentTime, hertz]);
            }
            audio.pause();
          }
          return found;
        }""")
    errors = [abs(heard - hertz[int(seconds * 16000)]) for seconds, heard in changes]
    assert len(errors) > 10 and np.mean(np.array(errors) < 50) > 0.9


def test_an_edit_survives_a_killed_server_and_a_later_one_is_seen_to_fail(page, study):
    study.run()
    ends = study.ends("story")
    with Review(study.out) as review:
        visit(page, review.address, "story")
        select(page, 1)
        press(page, "b")
        saved(page)
        review.stop(signal.SIGKILL)
        press(page, "ArrowRight", "b")
        expect(page.locator("#alert")).to_contain_text("not saved")
        assert shown_ends(page) == ends ^ {1}
    study.run()
    assert study.ends("story") == ends ^ {1}


def test_the_page_follows_an_editor_and_a_rerun(page, study):
    study.run()
    sentences = study.file("story", "sentences.txt")
    ends, open_in_editor = study.ends("story"), sentences.read_text()
    with Review(study.out) as review:
        visit(page, review.address, "story")
        select(page, 0)
        press(page, "b")
        expect(page.locator("#own-measures tr", has_text=re.compile("^Sentences"))).to_contain_text(
            str(len(ends) + 1)
        )

        sentences.write_text(open_in_editor.replace("went to ", "went to\n"))
        expect(page.locator("#alert")).to_contain_text("reversed 1 decision")
        press(page, "u")
        saved(page)
        assert shown_ends(page) == ends | {0, 4}

        study.add("story.txt", f"well {STORY}")
        study.run()
        expect(page.locator("#alert")).to_contain_text("words have changed")
        assert shown_ends(page) >= {1, 5} and selected(page) == -1


def test_two_people_score_unswayed_and_their_agreement_is_measured(page, study, capsys):
    study.run()
    with Review(study.out, "--rater", "Ana") as review:
        (opener,) = (study.out / ".cesura").glob("*.html")
        assert not opener.stat().st_mode & 0o077
        page.goto(opener.as_uri())
        expect(page.locator("#plots")).to_contain_text("Words a sentence")
        expect(page.locator("#plots")).not_to_contain_text("importance")
        page.get_by_role("link", name="story").press("Enter")
        expect(page.locator("#rubric")).to_be_visible()
        press(page, "Home", "0", "Shift+Digit3", "t", "5", "9", "u", "2")
        page.get_by_role("button", name="0.75").click()
        saved(page)

        page.get_by_role("link", name="Stop").press("Enter")
        page.get_by_role("button", name="Score importance").press("Enter")
        page.keyboard.type(" JOÃO \n")
        expect(page.locator("#progress")).to_contain_text("0 of")
        assert page.locator(".word.low, .word.middle, .word.high").count() == 0
        press(page, "Home", "ArrowRight", "3", "9", "5")
        saved(page)
        assert review.stop() == 0

    sheets = [study.out / f"importance-{name}.csv" for name in ("ana", "joão")]
    scored = [(row["word"], float(row["importance"])) for row in read_rows(sheets[0])]
    assert scored == list(zip(STORY.split(), [0, 0.35, 1, 0.5, 0.2, 0.75], strict=False))
    assert study.words("story")[2]["importance"] == "0.95"
    assert main(["evaluate", *map(str, sheets), "--format", "json"]) == 0
    agreement = json.loads(capsys.readouterr().out)
    assert (agreement["words"], agreement["words_only_in_first"]) == (3, 3)
    assert agreement["rms"] == pytest.approx(np.sqrt((0.05**2 + 0.1**2) / 3), abs=1e-4)


def test_markup_stays_text_from_disk_and_from_the_server(page, study):
    words = ["</script><script>alert(2)</script>", "<b>bold</b>", "&amp;", *STORY.split()]
    timed = [
        {"word": word, "start": place, "end": place + 0.9, "speaker": MARKUP}
        for place, word in enumerate(words)
    ]
    study.add(f"{ODD_NAME}.json", json.dumps({"segments": [{"speaker": MARKUP, "words": timed}]}))
    sheet = study.add(
        "sheet.csv", f'transcript,group\n"{ODD_NAME.replace(chr(34), chr(34) * 2)}.json",</script>{MARKUP}\n'
    )
    study.run(source=sheet)
    with Review(study.out) as review:
        for address in (report(study), review.address):
            page.goto(address)
            expect(page.locator("#recordings tbody")).to_contain_text(f"</script>{MARKUP}")
            page.get_by_role("link", name=ODD_NAME).click()
            expect(page.locator("#transcript")).to_contain_text("<script>alert(2)</script> <b>bold</b>")
            expect(page.locator("#name")).to_have_text(ODD_NAME)
            expect(page.locator(".speaker")).to_have_attribute("title", MARKUP)
            expect(page.locator("#lanes svg")).to_have_count(1)
            assert page.locator("img, main b:not([id]), main script").count() == 0


def test_a_moved_report_shows_every_kind_of_recording_by_keyboard(page, spoken, sample, tmp_path):
    text = (spoken.source / "01.txt").read_text().split()
    spoken.add("worse.txt", " ".join([*text[:30], *STORY.split()[:15], *text[30:]]))
    spoken.add("worse.ogg", (sample / "en/01.ogg").read_bytes())
    spoken.add("português.txt", (sample / "pt/01.txt").read_text())
    spoken.add("empty.txt", "")
    spoken.run()
    shutil.rmtree(spoken.source)
    spoken.out = spoken.out.rename(tmp_path / "moved #2 é")

    page.goto(report(spoken))
    expect(page.locator("#recordings a")).to_have_text(["empty", "worse", "01", "português", "story"])
    expect(page.locator("#plots")).to_contain_text("Mean importance (unvalidated for 1)")
    page.get_by_role("link", name="empty").focus()
    press(page, "Enter")
    expect(page.locator("#alert")).to_contain_text("has no words")
    press(page, ".")
    untimed = sum(not word["start"] for word in spoken.words("worse"))
    expect(page.locator("#transcript .untimed")).to_have_count(untimed)
    press(page, "Space")
    expect(page.locator(".spoken")).to_be_visible()
    press(page, "Escape")
    expect(page.get_by_role("link", name="worse")).to_be_focused()
    press(page, "ArrowDown", "ArrowDown", "Enter")
    expect(page.locator("#unvalidated")).to_be_visible()
    expect(page.locator("#dock")).to_be_hidden()
    press(page, "Space", "Enter", "n", "End", "ArrowUp")
    expect(page.locator("#selection")).to_contain_text("(unvalidated)")

    scores = [float(word["importance"]) for word in spoken.words("português")]
    sizes = page.evaluate(
        "[...document.querySelectorAll('.word')].map(w => parseFloat(getComputedStyle(w).fontSize))"
    )
    assert np.corrcoef(scores, sizes)[0, 1] > 0.999


def test_the_exported_page_plots_the_numbers(page, study, tmp_path):
    study.run()
    assert main(["export", str(study.out), str(tmp_path / "numbers")]) == 0
    page.goto((tmp_path / "numbers/report.html").as_uri())
    expect(page.locator("#recordings tbody")).to_contain_text("R001")
    expect(page.locator("#plots svg").first).to_be_visible()


def test_the_light_install_reviews_text(page, study):
    study.run()
    heavy = ["scipy", "soundfile", "soxr", "parselmouth", "numba", "spacy", "matplotlib", "sklearn"]
    with Review(study.out, before=f"sys.modules.update(dict.fromkeys({heavy}))") as review:
        visit(page, review.address, "story")
        press(page, "Home", "b")
        saved(page)
        assert review.stop() == 0
    assert 0 in study.ends("story")
