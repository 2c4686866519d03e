"""`cesura process`."""

from argparse import Namespace
from dataclasses import fields

from cesura.study import run
from cesura.study.settings import Settings, with_remembered


def process(options: Namespace) -> int:
    chosen = {field.name: getattr(options, field.name) for field in fields(Settings)}
    if options.check:
        return _check(Settings.of(with_remembered(chosen)))
    return int(bool(run.process(**chosen, cores=options.cores).failed))


def _check(settings: Settings) -> int:
    from cesura.study.check import check_study
    from cesura.study.summary import describe_check

    listing = check_study(settings)
    print(*describe_check(listing.entries, listing.notes), sep="\n")
    return int(any(entry.problem for entry in listing.entries))
