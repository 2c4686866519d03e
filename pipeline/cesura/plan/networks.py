"""The settings that each boundary network reads, and no others, since a changed one retrains it."""

from collections.abc import Sequence

from cesura.plan.settings import Settings

_PARTS = ("lexical", "prosodic", "joint")
_UNUSED = {
    "mlp": ["filters", "pool_size", "recurrent_units"],
    "cnn": ["recurrent_units"],
    "rnn": ["filters", "filter_length", "pool_size"],
}


def network_settings(networks: Settings, architecture: str, features: Sequence[str]) -> Settings:
    """`networks` in config.yaml, flattened for one network. What it does not use is 0."""
    prosodic = list(features) == ["prosody"]
    part = "joint" if architecture == "joint" else "prosodic" if prosodic else "lexical"
    unused = [
        *_UNUSED.get(architecture, []),
        *(["input_dropout"] if prosodic else []),
        *([] if "pos" in features else ["tag_dimensions"]),
    ]
    shared = {key: value for key, value in networks.items() if key not in _PARTS}
    return shared | networks[part] | dict.fromkeys(unused, 0)
