"""Which of a recording's speakers is the participant."""

from collections.abc import Sequence

from cesura.errors import CesuraError
from cesura.languages import LANGUAGES
from cesura.recognition import UNKNOWN_SPEAKER
from cesura.transcript import Transcript

PARTICIPANT, OTHER, UNKNOWN = "participant", "other", UNKNOWN_SPEAKER

# CHAT's codes, then each language's words.
_PARTICIPANTS = {"par", "chi"}.union(*(language.participants for language in LANGUAGES.values()))
_EXAMINERS = {"inv", "exa"}.union(*(language.examiners for language in LANGUAGES.values()))


def roles_of(transcript: Transcript, stated: str) -> dict[str, str]:
    """The role of each label. Nobody is taken for the participant on a guess."""
    labels = list(dict.fromkeys(word.speaker for word in transcript.words))
    if labels == [UNKNOWN]:
        return {UNKNOWN: UNKNOWN}
    if stated and labels != [""]:
        chosen = _among(labels, {stated.strip("*[]: ").casefold()})
        if not chosen:
            raise CesuraError(
                f"The participant is given as {stated}, but the speakers are {', '.join(labels)}."
            )
    else:
        examiners = _among(labels, _EXAMINERS)
        rest = [label for label in labels if label not in examiners]
        chosen = _among(labels, _PARTICIPANTS) or ([] if transcript.is_recognised else rest)
        if len(chosen) != 1:
            return {label: OTHER if label in examiners else UNKNOWN for label in labels}
    # Words before the first label may be anyone's.
    return {label: PARTICIPANT if label in chosen else OTHER if label else UNKNOWN for label in labels}


def _among(labels: Sequence[str], names: set[str]) -> list[str]:
    return [label for label in labels if label.casefold() in names]
