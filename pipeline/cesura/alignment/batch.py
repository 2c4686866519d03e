"""Runs a step on many recordings, so that one which fails does not stop the others."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from joblib import Parallel, delayed

from cesura.alignment.threads import one_thread
from cesura.cache import fingerprint
from cesura.errors import CesuraError
from cesura.progress import with_progress
from cesura.transcript import Transcript

Result = TypeVar("Result")


def map_recordings(
    step: Callable[[Transcript], Result], transcripts: Sequence[Transcript], *, threads: int, done: str
) -> list[Result]:
    """The results in order. Raises, after trying all, one error that names every recording that failed."""
    jobs = Parallel(n_jobs=max(1, min(threads, len(transcripts))), return_as="generator")
    results, problems = [], []
    outcomes = jobs(delayed(_attempt)(step, transcript) for transcript in transcripts)
    for outcome, transcript in zip(with_progress(outcomes, len(transcripts), done), transcripts, strict=True):
        if isinstance(outcome, CesuraError):
            problems.append(f"  {transcript.id}: {outcome}")
        else:
            results.append(outcome)
    if problems:
        raise CesuraError("\n".join([f"{len(problems)} recording(s) cannot be used:", *problems]))
    return results


def method_fingerprint() -> str:
    """Part of every cache key, so that a result never outlives the code that made it."""
    folder = Path(__file__).parent
    return fingerprint(sorted(folder.glob("*.py")), folder.parent / "audio.py", folder.parent / "espeak.py")


def _attempt(step: Callable[[Transcript], Result], transcript: Transcript) -> Result | CesuraError:
    try:
        with one_thread():
            return step(transcript)
    except CesuraError as error:
        return error
