"""Files of lineage cases (docs/sql.md), and the tools that answer them."""

import gzip
import json
import subprocess
from pathlib import Path
from typing import Any

Json = dict[str, Any]


def read_cases(path: Path) -> list[Json]:
    opener = gzip.open if path.suffix == ".gz" else open
    with opener(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines if line.strip()]


def questions(cases: list[Json]) -> bytes:
    bare = ({key: value for key, value in case.items() if key != "expect"} for case in cases)
    return "".join(json.dumps(case, ensure_ascii=False) + "\n" for case in bare).encode()


def ask(command: list[str], cases: list[Json]) -> dict[str, Json]:
    run = subprocess.run(command, input=questions(cases), stdout=subprocess.PIPE, check=True)
    answers = (json.loads(line) for line in run.stdout.splitlines() if line.startswith(b"{"))
    return {answer["id"]: answer for answer in answers}
