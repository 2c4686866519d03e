"""What a person is told before and after the work."""

from collections import Counter
from collections.abc import Iterator, Sequence

from cesura.study.entries import Entry
from cesura.study.layout import MEASURES, REPORT, STATUS
from cesura.study.records import FAILED, OK, PARTIAL, TEXT_ONLY, Plan, Receipt
from cesura.study.speakers import PARTICIPANT

_MODES = {"features": "kinds of input", "text": "kinds of text", "boundaries": "sources of boundaries"}


def describe_check(entries: Sequence[Entry], notes: Sequence[str]) -> Iterator[str]:
    kinds = Counter((bool(entry.transcript), bool(entry.audio)) for entry in entries)
    names = {
        (True, True): "with a transcript and audio",
        (True, False): "with a transcript alone",
        (False, True): "with audio alone",
    }
    listed = ", ".join(f"{kinds[kind]} {name}" for kind, name in names.items() if kinds[kind])
    yield f"Found {len(entries)} recording(s){': ' * bool(listed)}{listed}."
    yield from (f"Note: {note}" for note in notes)
    if problems := [f"  {entry.id}: {entry.problem}" for entry in entries if entry.problem]:
        yield f"{len(problems)} cannot be processed:"
        yield from problems


def describe_run(plan: Plan, receipts: Sequence[Receipt]) -> Iterator[str]:
    counts = Counter(receipt.status["status"] for receipt in receipts)
    listed = ", ".join(
        f"{counts[status]} {status}" for status in (OK, PARTIAL, TEXT_ONLY, FAILED) if counts[status]
    )
    unchanged = sum(task.is_done for task in plan.tasks)
    yield f"Done: {listed}." + f" {unchanged} were up to date." * bool(unchanged)
    done = [receipt for receipt in receipts if receipt.status["status"] != FAILED]
    for task, receipt in zip(plan.tasks, receipts, strict=True):
        if receipt.status["status"] == FAILED and not task.entry.problem:
            yield f"  {receipt.entry.id} failed: {receipt.status['message']}"
        elif not task.is_done:
            yield from (f"  {receipt.entry.id}: {warning}" for warning in receipt.warnings)
    if unknown := sum(all(row["role"] != PARTICIPANT for row in receipt.measures) for receipt in done):
        yield f"The participant of {unknown} recording(s) is unknown. Give --speaker, or a sample sheet."
    for column, name in _MODES.items():
        modes = Counter(str(receipt.status[column]).replace("+correction", "") for receipt in done)
        if len(modes) > 1:
            mixed = ", ".join(f"{count} {mode or 'turns'}" for mode, count in modes.most_common())
            yield f"The study mixes {name} ({mixed}). Check in {STATUS} that your groups are alike in this."
    yield f"The results are in {plan.settings.out}. Start with {REPORT}, {STATUS} and {MEASURES}."
