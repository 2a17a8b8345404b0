"""The sentence encoder."""

import sys
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._calls import FilePath, InputError, core, settings, watching


def _checked(texts: Iterable[str]) -> list[str]:
    listed = list(texts)
    for number, text in enumerate(listed):
        if not isinstance(text, str):
            raise InputError(f"text {number} is a {type(text).__name__}. Give strings only.")
    return listed


class Encoder:
    """Gives the vectors that sentence-transformers gives. BERTopic takes it as its `embedding_model`."""

    def __init__(
        self,
        model: FilePath = "auto",
        *,
        precision: str = "auto",
        device: str = "auto",
        prefix: str = "",
        threads: int = 0,
    ) -> None:
        self._options = {"model": model, "precision": precision, "device": device, "prefix": prefix}
        self.threads = threads
        with watching() as watch:
            self._encoder = core.Encoder(settings(self._options), watch)

    @property
    def dimensions(self) -> int:
        return int(self._encoder.dimensions)

    @property
    def digest(self) -> str:
        """Equal for encoders that give equal vectors."""
        return str(self._encoder.digest)

    def encode(self, texts: str | Iterable[str], show_progress_bar: bool = True) -> NDArray[np.float32]:
        """A row for each text, or one vector for one string."""
        with watching(show_progress_bar) as watch:
            vectors: NDArray[np.float32] = self._encoder.encode(
                _checked([texts] if isinstance(texts, str) else texts), self.threads, watch
            )
        return vectors[0] if isinstance(texts, str) else vectors

    def encode_tokens(self, texts: Iterable[str], language: str = "") -> list[NDArray[np.float32]]:
        """For a ColBERT model, each text's unit token vectors. `language`, as in "it", chooses X-MOD's adapters."""
        return list(self._encoder.encode_tokens(_checked(texts), language, self.threads))

    def embed(self, documents: Iterable[str], verbose: bool = False) -> NDArray[np.float32]:
        """BERTopic's name for `encode`."""
        return self.encode(documents, verbose)

    # BERTopic passes these by keyword.
    def embed_words(self, words: Iterable[str], verbose: bool = False) -> NDArray[np.float32]:
        return self.encode(words, verbose)

    def embed_documents(self, document: Iterable[str], verbose: bool = False) -> NDArray[np.float32]:
        return self.encode(document, verbose)

    # BERTopic silently uses a model of its own unless it is given a BaseEmbedder, and takes seconds to import. So
    # this counts as one whenever BERTopic is loaded.
    @property  # type: ignore[misc]
    def __class__(self) -> type:
        backend = sys.modules.get("bertopic.backend._base")
        return type(self) if backend is None else type("Encoder", (type(self), backend.BaseEmbedder), {})

    def __reduce__(self) -> tuple[Any, ...]:
        return _restored, (self._options, self.threads)


def _restored(options: dict[str, Any], threads: int) -> Encoder:
    return Encoder(**options, threads=threads)
