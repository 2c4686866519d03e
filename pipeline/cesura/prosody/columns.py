"""The names of a word's 13 prosodic values. Importing this does not load Praat."""

VOWEL_SLOTS = {"first": 0, "last": -1, "penultimate": -2, "antepenultimate": -3}
"""The vowels that describe a word, each with its index among the word's vowels."""

VOWEL_MEASURES = ("f0", "intensity", "duration")

PAUSE_FEATURE = "pause_scaled"


def vowel_feature(slot: str, measure: str) -> str:
    return f"{slot}_{measure}_z"


VOWEL_FEATURES = [vowel_feature(slot, measure) for slot in VOWEL_SLOTS for measure in VOWEL_MEASURES]
FEATURE_COLUMNS = [*VOWEL_FEATURES, PAUSE_FEATURE]
