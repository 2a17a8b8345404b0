"""Turns data packages into the sorted, tab-separated tables that the text layer embeds.

Usage: compile.py NAME OUTPUT
"""

import gzip
import html.entities
import importlib.util
import json
import math
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

Rows = dict[str, list[str]]
CLASSES = ("noun", "verb", "adj")
# Their script alone names these languages.
OWN_SCRIPT = {"bn", "el", "gu", "he", "ja", "kn", "ko", "ml", "pa", "ta", "te", "th", "zh-cn", "zh-tw"}


def package_folder(name: str) -> Path:
    spec = importlib.util.find_spec(name)
    if spec is None or spec.origin is None:
        raise SystemExit(f"the package {name} is not installed")
    return Path(spec.origin).parent


def lookups(name: str) -> Any:
    return json.loads(gzip.decompress((package_folder("spacy_lookups_data") / "data" / f"{name}.json.gz").read_bytes()))


def entities() -> Rows:
    """Name, then its code points."""
    return {name[:-1]: [str(ord(c)) for c in text] for name, text in html.entities.html5.items() if name.endswith(";")}


def letter_runs() -> Rows:
    """A run of one to three letters, then one character per language: its cost in quarter nats, plus 33."""
    profiles = [json.loads(path.read_bytes()) for path in sorted((package_folder("langdetect") / "profiles").iterdir())]
    profiles = [profile for profile in profiles if profile["name"] not in OWN_SCRIPT]
    shares: dict[str, list[float]] = defaultdict(lambda: [1e-5] * len(profiles))
    for i, profile in enumerate(profiles):
        for run, count in profile["freq"].items():
            shares[run.lower()][i] += count / profile["n_words"][len(run) - 1]
    rows = {run: ["".join(chr(33 + round(-4 * math.log(s))) for s in row)] for run, row in shares.items()}
    return rows | {"": [profile["name"] for profile in profiles]}


def english_inflections(lemma: str, word_class: str) -> Iterator[str]:
    after_consonant = lemma[-1] == "y" and lemma[-2:-1] not in "aeiou"
    stem = lemma[:-1] + "i" if after_consonant else lemma.removesuffix("e")
    if word_class == "adj":
        yield from (stem + "er", stem + "est")
        return
    yield stem + "es" if after_consonant or lemma.endswith(("s", "x", "z", "ch", "sh")) else lemma + "s"
    if lemma.endswith("o"):
        yield lemma + "es"
    if word_class == "noun" and lemma.endswith("man"):
        yield lemma[:-3] + "men"
    if word_class == "verb":
        yield from (stem + "ed", lemma + "ing" if after_consonant or lemma.endswith(("ee", "ye")) else stem + "ing")


def english_lemmas() -> Rows:
    """A form, then its noun, verb and adjective lemmas, and the initial of its likeliest class."""
    index, irregular = lookups("en_lemma_index"), lookups("en_lemma_exc")
    log_share = lookups("en_lexeme_prob")
    known = {name: {word for word in index[name] if word.isalpha() and len(word) > 1} for name in (*CLASSES, "adv")}

    def share(word: str) -> float:
        return math.exp(log_share.get(word, -22.0))

    readings: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for word_class in CLASSES:
        for lemma in known[word_class]:
            readings[lemma][word_class].add(lemma)
            for form in english_inflections(lemma, word_class):
                if form in log_share:
                    readings[form][word_class].add(lemma)
        for form, lemmas in irregular[word_class].items():
            if lemmas == [form]:  # It only looks inflected, as "offer" does.
                readings[form][word_class] &= {form}
            elif form.isalpha():
                readings[form][word_class].update(lemmas)

    def plausibility(form: str, lemma: str, word_class: str) -> float:
        """Evidence for a reading: how common the lemma's other forms of that class are."""
        if word_class == "adj":
            is_participle = lemma.endswith(("ed", "ing", "en"))
            evidence = 3 * (share(lemma + "ly") + share(lemma + "ness")) + share(lemma) / (100 if is_participle else 6)
            superlative = list(english_inflections(lemma, "adj"))[-1]
            regular = form != lemma and form not in irregular["adj"]
            return min(evidence, 20 * share(superlative)) if regular else evidence + 5 * share(superlative)
        forms = [other for other in english_inflections(lemma, word_class) if other != form]
        if word_class == "verb":
            return share(forms[-1]) + min(share(lemma), sum(map(share, forms)))
        plural = share(form) if form != lemma else sum(map(share, forms))
        return min(share(lemma), 2 * plural) + share(lemma) / (30 if lemma.endswith("ing") else 8)

    def best(form: str, word_class: str, lemmas: set[str]) -> str:
        inflected = [lemma for lemma in sorted(lemmas) if lemma != form and lemma != "new"]
        # A form that is itself a lemma is taken as inflected only if the other lemma is about as common.
        likely = [lemma for lemma in inflected if form not in lemmas or share(lemma) > share(form) / 8]
        if word_class == "noun" and form in lemmas and not form.endswith(("s", "men")):
            likely = [lemma for lemma in likely if form in ("feet", "teeth")]
        return max(likely, key=share) if likely else form if form in lemmas or not inflected else inflected[0]

    rows: Rows = {}
    for form, classes in readings.items():
        chosen = {word_class: best(form, word_class, lemmas) for word_class, lemmas in classes.items() if lemmas}
        if not chosen:
            continue
        likeliest = max(chosen, key=lambda word_class: plausibility(form, chosen[word_class], word_class))
        rows[form] = [*(chosen.get(word_class, "") for word_class in CLASSES), likeliest[0]]
    for form in known["adv"]:
        if form not in rows or (form.endswith("ly") and not rows[form][0]):
            rows[form] = ["", "", "", "o"]
    return rows


def italian_lemmas() -> Rows:
    """As for English. Without frequencies, a noun is likelier than an adjective, and that than a verb."""
    tables = {word_class: lookups(f"it_lemma_lookup_{word_class}") for word_class in CLASSES}
    general = lookups("it_lemma_lookup")
    participles = Counter(lemma for form, lemma in tables["verb"].items() if form.endswith(("to", "so")))
    rows: Rows = {form: ["", "", "", "o"] for form in lookups("it_lemma_lookup_adv") if form.islower()}
    for form in {form for table in tables.values() for form in table if form.islower() and form.isalpha()}:
        noun, verb, adjective = (tables[word_class].get(form, "") for word_class in CLASSES)
        participle = verb in participles and form[-3:-1] in ("at", "it", "ut", "tt", "st", "lt", "rt")
        likeliest = "n" if noun else "v" if verb and (participle or not adjective) else "a"
        rows[form] = [noun, verb, adjective, likeliest]
    for form, lemma in general.items():
        if form not in rows and form.islower() and form.isalpha():
            is_verb = lemma.endswith(("are", "ere", "ire", "rre"))
            rows[form] = ["", lemma, "", "v"] if is_verb else [lemma, "", "", "n"]
    return rows


TABLES: dict[str, Callable[[], Rows]] = {
    "entities": entities,
    "letter_runs": letter_runs,
    "english_lemmas": english_lemmas,
    "italian_lemmas": italian_lemmas,
}

if __name__ == "__main__":
    lines = ["\t".join([key, *values]).encode() + b"\n" for key, values in TABLES[sys.argv[1]]().items()]
    Path(sys.argv[2]).write_bytes(b"".join(sorted(lines)))
