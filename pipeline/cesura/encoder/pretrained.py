"""A published encoder, cut down to the pieces that some languages need."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import sentencepiece
from sentencepiece.sentencepiece_model_pb2 import ModelProto  # type: ignore[attr-defined]

from cesura.corpus import read_scored_words
from cesura.encoder.graph import Weights, write_graph
from cesura.errors import CesuraError
from cesura.evaluation.folds import TRAINING
from cesura.model.outputs import NAMES
from cesura.model.session import GRAPH, VOCABULARY
from cesura.model.vocabulary import TURN_PIECE
from cesura.model.windows import WINDOW
from cesura.text_files import read_text
from cesura.transcript import plain_form

_SENTENCEPIECE = "sentencepiece.bpe.model"
# XLM-R's table has <s>, <pad>, </s> and <unk> where SentencePiece has <unk>, <s> and </s>.
_SPECIAL_ROWS = [3, 0, 2]


def fetch_encoder(
    *, name: str, corpora: list[Path], dictionaries: list[Path], pieces: int, layers: int, network: Path
) -> None:
    """Keeps the pieces of the corpora's training words and of the dictionaries, so no test set shapes it."""
    words = {line.split()[0] for file in dictionaries for line in read_text(file).splitlines()}
    for corpus in corpora:
        table = read_scored_words(corpus)
        words.update(table.loc[table["group"] == TRAINING, "word"])
    cut_encoder(name, map(plain_form, words), pieces, network, layers)


def cut_encoder(
    name: str, forms: Iterable[str], pieces: int, network: Path, layers: int | None = None
) -> None:
    """Writes an untrained network. `name` is on huggingface.co, or is a folder with the same files."""
    folder = _find(name)
    vocabulary = ModelProto.FromString((folder / _SENTENCEPIECE).read_bytes())
    kept = _choose_pieces(vocabulary, sorted(set(forms)), pieces)
    weights = _read_weights(folder, _SPECIAL_ROWS + [index + 1 for index in kept[len(_SPECIAL_ROWS) :]])
    chosen = [vocabulary.pieces[index] for index in kept]
    del vocabulary.pieces[:]
    vocabulary.pieces.extend(chosen)
    network.mkdir(parents=True, exist_ok=True)
    (network / VOCABULARY).write_bytes(vocabulary.SerializeToString())
    write_graph(weights.lowest(layers or weights.layers), network / GRAPH, quantise=False)


def _find(name: str) -> Path:
    import huggingface_hub

    folder = Path(name).expanduser()
    if not folder.is_dir():
        try:
            for file in ("config.json", _SENTENCEPIECE, "model.safetensors"):
                folder = Path(huggingface_hub.hf_hub_download(name, file)).parent
        except (OSError, ValueError) as error:
            raise CesuraError(
                f"The encoder {name} is not a folder, and was not downloaded: {error}"
            ) from None
    if not (folder / _SENTENCEPIECE).is_file():
        raise CesuraError(f"{name} has no {_SENTENCEPIECE}. Use an encoder with XLM-R's vocabulary.")
    return folder


def _choose_pieces(vocabulary: ModelProto, forms: list[str], count: int) -> list[int]:
    """Those that the words use, then their letters alone, then the likeliest others of the same letters."""
    tokeniser = sentencepiece.SentencePieceProcessor(model_proto=vocabulary.SerializeToString())
    texts = [piece.piece for piece in vocabulary.pieces]
    needed = {*range(len(_SPECIAL_ROWS)), texts.index(TURN_PIECE)}
    needed.update(index for ids in tokeniser.encode(forms) for index in ids)
    letters = set("▁0123456789'-").union(*(texts[index] for index in needed if index >= len(_SPECIAL_ROWS)))
    others = [index for index, text in enumerate(texts) if index not in needed and letters.issuperset(text)]
    # Letters that the words lack are kept too where they are Latin, for the sake of foreign names.
    needed.update(
        i for i, text in enumerate(texts) if len(text) == 1 and (text in letters or _is_latin(text))
    )
    others = [index for index in others if index not in needed]
    return sorted([*needed, *others[: max(count - len(needed), 0)]])


def _is_latin(letter: str) -> bool:
    return letter < "\u0250" and not letter.isupper()


def _read_weights(folder: Path, rows: list[int]) -> Weights:
    from cesura.encoder.network import keras_hub, layer_variables

    encoder = keras_hub.models.Backbone.from_preset(str(folder))
    if isinstance(encoder, keras_hub.models.BertBackbone):
        # There is only one segment, so its vector is part of every place's.
        places = encoder.position_embedding.position_embeddings + encoder.segment_embedding.embeddings[0]
    else:
        places = encoder.embeddings.position_embedding.position_embeddings
    width = encoder.hidden_dim
    arrays = {
        "pieces.table": encoder.token_embedding.embeddings.numpy()[rows],
        "places.table": np.asarray(places[:WINDOW]),
        "head.kernel": np.zeros((width, len(NAMES)), np.float32),
        "head.bias": np.zeros(len(NAMES), np.float32),
    }
    for name, variable in layer_variables(encoder).items():
        # Keras gives attention's matrices an axis for the heads.
        shape = (width, width) if variable.ndim == 3 else variable.shape if name.endswith("kernel") else (-1,)
        arrays[name] = variable.numpy().reshape(shape)
    return Weights(arrays, encoder.num_heads)
