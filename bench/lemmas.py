"""Lemmas and content words against a Universal Dependencies file, given only its sentences' text.

Usage: lemmas.py FILE.conllu LANGUAGE
"""

import difflib
import json
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any

from harness import show, verselens

CONTENT = {"NOUN", "VERB", "ADJ"}


def main() -> None:
    sentences = []
    for block in Path(sys.argv[1]).read_text(encoding="utf-8").strip().split("\n\n"):
        text = next(line.removeprefix("# text = ") for line in block.split("\n") if line.startswith("# text = "))
        rows = [line.split("\t") for line in block.split("\n") if line.split("\t")[0].isdigit()]
        sentences.append((text, [(row[1].lower(), row[2].lower(), row[3]) for row in rows if row[3] != "PUNCT"]))

    tagged: dict[int, list[dict[str, Any]]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        songs = [{"id": i, "language": sys.argv[2], "lyrics": text} for i, (text, _) in enumerate(sentences)]
        Path(folder, "in.json").write_text(json.dumps(songs))
        verselens("import", f"{folder}/in.json", "-o", f"{folder}/study")
        for word in json.loads(verselens("table", f"{folder}/study", "words", "--format", "json")):
            tagged[int(word["id"])].append(word)

    # A gold word that our splitting does not give counts as wrong.
    gold = right = found = claimed = 0
    for i, (_, words) in enumerate(sentences):
        ours = tagged[i]
        gold += sum(tag in CONTENT for _, _, tag in words)
        claimed += sum(word["content"] for word in ours)
        matcher = difflib.SequenceMatcher(
            None, [form for form, _, _ in words], [word["word"] for word in ours], autojunk=False
        )
        for kind, a0, a1, b0, b1 in matcher.get_opcodes():
            for a, (form, lemma, tag) in enumerate(words[a0:a1]):
                # "mother's" and "amarti" are one word for us, and two there.
                near = (
                    [ours[b0 + a]]
                    if kind == "equal"
                    else [word for word in ours[b0:b1] if word["word"].startswith(form)]
                )
                if tag in CONTENT and near:
                    right += near[0]["lemma"] == lemma
                    found += near[0]["content"]
    show(
        sys.argv[2],
        words=gold,
        lemmas_right=right / gold,
        content_precision=found / claimed,
        content_recall=found / gold,
    )


if __name__ == "__main__":
    main()
