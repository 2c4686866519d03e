"""NIST's CTM: a recording, a channel, a start, a duration and a word on each line."""

from cesura.formats.source import Source
from cesura.formats.stretches import from_stretches, in_spoken_order, word_stretch
from cesura.transcript import Span, Transcript


def read_ctm(source: Source) -> Transcript:
    rows: list[tuple[str, str, Span]] = []
    recordings: dict[str, None] = {}
    for number, line in enumerate(source.text.split("\n"), 1):
        if not line.strip() or line.lstrip().startswith(";;"):
            continue
        try:
            recording, channel, start, duration, word = line.split()[:5]
            times = float(start), round(float(start) + float(duration), 6)
        except ValueError:
            raise source.error(f"line {number} is not 'recording channel start duration word'") from None
        recordings[recording] = None
        rows.append((word, channel, source.span(*times, f"line {number}")))
    if len(recordings) > 1:
        first, second, *_ = recordings
        raise source.error(
            f"it holds {len(recordings)} recordings, such as {first} and {second}. Give each its own file"
        )
    has_speakers = len({channel for _, channel, _ in rows}) > 1
    stretches = (word_stretch(word, channel if has_speakers else "", times) for word, channel, times in rows)
    return from_stretches(source, in_spoken_order(stretches), is_recognised=True)
