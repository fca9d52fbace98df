#!/usr/bin/env python3
"""Scores `catchment analyze` on whole repositories, as they are.

    score_warehouses.py CATCHMENT CHECKOUTS CASES [--misses]

CHECKOUTS holds a folder for each file of warehouses/. CASES has a JSON object a line, with an `id`
that begins with the repository's name, the `tables` that one statement uses, and under
`expect.columns` the sources that Spark's analyser gives each column that it writes.
"""

from __future__ import annotations

import argparse
import json
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import Any

Json = dict[str, Any]
SETTINGS = Path(__file__).with_name("warehouses")
WANTED = 0.97
# Its table names are all parameters, which only its scheduler knows.
NOT_JUDGED = {"wikimedia"}


def analyze(catchment: Path, folder: Path, settings: Path) -> Json:
    command: list[str | Path] = [
        catchment,
        "analyze",
        folder,
        "--root",
        folder,
        "--config",
        settings,
    ]
    answer: Json = json.loads(subprocess.check_output([*command, "--format", "json"]))
    return answer


def edges(columns: dict[str, list[str]]) -> set[tuple[str, str]]:
    return {(target, source) for target, sources in columns.items() for source in sources}


def words_in(folder: Path) -> set[str]:
    files = (path for path in folder.rglob("*") if path.is_file())
    texts = (path.read_text(encoding="utf-8", errors="replace").lower() for path in files)
    return {word for text in texts for word in re.findall(r"\w+", text)}


def invented(answer: Json, words: set[str]) -> list[str]:
    """The tables whose names are neither written in the files nor joined from what is."""

    def is_written(name: str) -> bool:
        cuts = [at for at, letter in enumerate(name) if letter == "_"]
        return name in words or any(
            is_written(name[at + 1 :]) and (name[:at] in words or name[: at + 1] in words)
            for at in cuts
        )

    tables = {name for name in answer["reads"] + answer["writes"]}
    return sorted(name for name in tables if not is_written(name.rsplit(".", 1)[-1]))


def score(name: str, options: argparse.Namespace, cases: list[Json]) -> bool:
    folder = options.checkouts / name
    answer = analyze(options.catchment, folder, SETTINGS / f"{name}.toml")
    found = edges(answer["columns"])
    wanted = {edge: case["id"] for case in cases for edge in edges(case["expect"]["columns"])}
    missed = Counter(case for edge, case in wanted.items() if edge not in found)
    share = 1 - missed.total() / len(wanted)
    made_up = invented(answer, words_in(folder) | words_in(SETTINGS))
    jobs = ", ".join(
        f"{answer['coverage'][key]} {key}" for key in ("complete", "partial", "opaque", "failed")
    )
    print(
        f"{name:10} {share:7.2%} of {len(wanted):5} edges, {len(made_up)} invented tables; {jobs}"
    )
    if options.misses:
        for table in made_up:
            print(f"  invented: {table}")
        for case, count in missed.most_common():
            example = next(edge for edge in wanted if wanted[edge] == case and edge not in found)
            print(f"  {count:4} {case}: {' <- '.join(example)}")
    return not made_up and (share >= WANTED or name in NOT_JUDGED)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("catchment", "checkouts", "cases"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--misses", action="store_true", help="list what was missed")
    options = parser.parse_args()
    cases = [json.loads(line) for line in options.cases.read_text(encoding="utf-8").splitlines()]
    names = sorted(path.stem for path in SETTINGS.glob("*.toml"))
    passed = [
        score(name, options, [case for case in cases if case["id"].startswith(f"{name}/")])
        for name in names
    ]
    sys.exit(0 if all(passed) else 1)


if __name__ == "__main__":
    main()
