"""A workbench for the computational study of song lyrics.

>>> study = Study("study")
>>> study.add("songs.csv")
>>> study.topics(min_size=20)["songs"].to_pandas()
"""

from ._calls import INTERFACE, Error, InputError
from ._study import Study
from .blocks import (
    Association,
    Neighbors,
    WordVectors,
    betweenness,
    hdbscan,
    louvain,
    neighbors,
    sc_weat,
    umap,
    word2vec,
)
from .encoder import Encoder
from .result import Result
from .study import screen

__version__: str = INTERFACE["version"]
__all__ = [
    "Association",
    "Encoder",
    "Error",
    "InputError",
    "Neighbors",
    "Result",
    "Study",
    "WordVectors",
    "betweenness",
    "hdbscan",
    "louvain",
    "neighbors",
    "sc_weat",
    "screen",
    "umap",
    "word2vec",
]
