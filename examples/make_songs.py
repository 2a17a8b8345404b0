"""Writes songs.csv: invented songs by invented bands, assembled from the lines in phrases.toml.

Patterns are planted for the analyses to find: each song has a theme, bands and decades favour some themes, songs
grow longer, men are more often called strong and women beautiful, and some songs swear.
"""

import csv
import random
import re
import tomllib
from pathlib import Path
from typing import Any

HERE = Path(__file__).parent
PHRASES: dict[str, Any] = tomllib.loads((HERE / "phrases.toml").read_text(encoding="utf-8"))
THEMES: dict[str, Any] = PHRASES["themes"]
GENRES = {"pop": 0.1, "rock": 0.15, "country": 0.04, "rap": 0.6}  # The share of songs that swear.
FIRST_YEAR, LAST_YEAR = 1980, 2019
SONGS_PER_BAND = 12
rng = random.Random(1)


def fill(line: str, words: dict[str, list[str]]) -> str:
    text = re.sub(r"\{(\w+)\}", lambda slot: rng.choice(words[slot[1]]), line)
    return text[0].upper() + text[1:]


def theme_lines(theme: str, count: int) -> list[str]:
    return [fill(line, PHRASES["words"] | THEMES[theme]["words"]) for line in rng.sample(THEMES[theme]["lines"], count)]


def portrait() -> str:
    sex = rng.choice(["male", "female"])
    other = "female" if sex == "male" else "male"
    words = PHRASES["people"][sex] | {"trait": PHRASES["people"][sex if rng.random() < 0.8 else other]["trait"]}
    return fill(rng.choice(PHRASES["people"]["lines"]), words)


def lyrics(theme: str, second: str, year: int, swears: bool) -> tuple[str, str]:
    """The title and the text."""
    chorus = [*theme_lines(theme, 2), "Oh the {}, the {} and the {}".format(*rng.sample(THEMES[theme]["hook"], 3))]
    borrowed = rng.choice([1, 2, 2])
    stanzas = []
    for number in range(1, 3 + (rng.random() < (year - FIRST_YEAR) / (LAST_YEAR - FIRST_YEAR))):
        verse = [*theme_lines(theme, 4 - borrowed), *theme_lines(second, borrowed), portrait()]
        if swears and number == 2:
            verse.append(fill(rng.choice(PHRASES["swearing"]), PHRASES["words"]))
        stanzas += [
            "\n".join([f"[Verse {number}]", *verse]),
            "\n".join(["[Chorus]", *chorus]) if number == 1 else "[Chorus]",
        ]
    words = THEMES[theme]["words"]
    return f"{rng.choice(PHRASES['title_words'])} {rng.choice(words['thing'])}".title(), "\n\n".join(stanzas)


def main() -> None:
    names = list(THEMES)
    bands = [f"The {first} {second}" for first in PHRASES["band_first"] for second in PHRASES["band_second"]]
    rng.shuffle(bands)
    with (HERE / "songs.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(["id", "title", "artist", "year", "genre", "explicit", "origin", "lyrics"])
        for band, artist in enumerate(bands):
            genre = list(GENRES)[band % len(GENRES)]
            debut = FIRST_YEAR + band * (LAST_YEAR - FIRST_YEAR - 5) // (len(bands) - 1)
            favourite = rng.choice(names)
            for number in range(SONGS_PER_BAND):
                year = debut + number // 2
                weights = [
                    1
                    + 3 * (THEMES[name]["genre"] == genre)
                    + 5 * (THEMES[name]["decade"] == year // 10 * 10)
                    + 6 * (name == favourite)
                    for name in names
                ]
                swears = rng.random() < GENRES[genre]
                title, text = lyrics(rng.choices(names, weights)[0], rng.choice(names), year, swears)
                writer.writerow(
                    [f"{band:02}-{number:02}", title, artist, year, genre, str(swears).lower(), "invented", text]
                )


if __name__ == "__main__":
    main()
