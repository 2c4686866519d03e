"""ELAN's annotation files.

ElementTree parses them, since pympi keeps only the last of two tiers with one name, and fails on valid files
that name no schema or have an identifier without a digit.
"""

from collections.abc import Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from cesura.formats.source import Source
from cesura.formats.tiers import Tier, from_tiers
from cesura.transcript import Span, Transcript


def read_elan(source: Source) -> Transcript:
    try:
        root = ElementTree.fromstring(source.text)
    except ElementTree.ParseError as error:
        raise source.error(f"it is not valid XML ({error})") from None
    if root.tag != "ANNOTATION_DOCUMENT":
        raise source.error("it is not an ELAN file")
    try:
        tiers = list(_tiers(source, root))
    except (KeyError, ValueError, RecursionError) as error:
        raise source.error(f"a time slot or an annotation is missing or damaged ({error})") from None
    return from_tiers(source, tiers)


def _tiers(source: Source, root: Element) -> Iterator[Tier]:
    slots = {slot.attrib["TIME_SLOT_ID"]: slot.get("TIME_VALUE") for slot in root.iter("TIME_SLOT")}
    annotations = {each.attrib["ANNOTATION_ID"]: each for each in root.iterfind("TIER/ANNOTATION/*")}
    aligned = list(root.iter("ALIGNABLE_ANNOTATION"))
    earlier = {each.attrib["TIME_SLOT_REF2"]: each.attrib["TIME_SLOT_REF1"] for each in aligned}
    later = {each.attrib["TIME_SLOT_REF1"]: each.attrib["TIME_SLOT_REF2"] for each in aligned}

    def seconds(slot: str, outwards: dict[str, str]) -> float:
        """A slot without a time divides a longer annotation, whose edge stands in for it."""
        value = slots[slot]
        return seconds(outwards[slot], outwards) if value is None else int(value) / 1000

    def span(annotation: Element) -> Span:
        if parent := annotation.get("ANNOTATION_REF"):
            return span(annotations[parent])
        start = seconds(annotation.attrib["TIME_SLOT_REF1"], earlier)
        end = seconds(annotation.attrib["TIME_SLOT_REF2"], later)
        return source.span(start, end, f"the annotation {annotation.get('ANNOTATION_ID')}")

    def is_timed(annotation: Element) -> bool:
        return all(slots.get(annotation.get(f"TIME_SLOT_REF{edge}", "")) for edge in (1, 2))

    def rank(annotation: Element) -> int:
        """How many annotations come before it under the same parent."""
        if previous := annotation.get("PREVIOUS_ANNOTATION"):
            return rank(annotations[previous]) + 1
        slot = annotation.get("TIME_SLOT_REF1")
        steps = 0
        while slot and slots[slot] is None and steps < len(slots):
            slot, steps = earlier[slot], steps + 1
        return steps

    for number, tier in enumerate(root.iter("TIER"), 1):
        filled = [each for each in tier.iterfind("ANNOTATION/*") if _text(each)]
        filled.sort(key=lambda each: (span(each)[0], rank(each)))
        yield Tier(
            tier.get("TIER_ID", ""),
            number,
            [(span(each), _text(each)) for each in filled],
            tier.get("PARTICIPANT", "").strip(),
            tier.get("LANG_REF", ""),
            has_own_times=all(map(is_timed, filled)),
        )


def _text(annotation: Element) -> str:
    return annotation.findtext("ANNOTATION_VALUE", "").strip()
