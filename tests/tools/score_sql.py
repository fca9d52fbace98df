#!/usr/bin/env python3
"""Score `catchment analyze --batch` on files of cases (docs/sql.md).

Spark's analyzer answers the cases that have no `expect`; that needs pyspark 3.5 and Java 17.
"""

import argparse
import sys
from pathlib import Path

from cases import Json, ask, read_cases

ORACLE = [sys.executable, str(Path(__file__).with_name("spark_oracle.py"))]


def with_answers(cases: list[Json]) -> list[Json]:
    unanswered = [case for case in cases if "expect" not in case]
    answers = ask(ORACLE, unanswered) if unanswered else {}
    cases = [{"expect": answers.get(case["id"]), **case} for case in cases]
    return [case for case in cases if "error" not in case["expect"]]


def without_schemas(case: Json, which: str) -> Json:
    kept = case["expect"]["writes"] if which == "read" else []
    return {
        **case,
        "tables": {name: table for name, table in case["tables"].items() if name in kept},
    }


def edges(answer: Json, judged: Json) -> set[tuple[str, str]]:
    columns = answer.get("columns", {})
    return {(target, source) for target in judged for source in columns.get(target, [])}


def percent(part: int, whole: int) -> float:
    return 100 * part / whole if whole else 100


def score(path: Path, options: argparse.Namespace) -> bool:
    cases = with_answers(read_cases(path))
    if options.without_schemas:
        cases = [without_schemas(case, options.without_schemas) for case in cases]
    answers = ask([options.catchment, "analyze", "--batch"], cases)
    exact = right = given = due = 0
    for case in cases:
        answer, expect = answers[case["id"]], case["expect"]
        ours, theirs = (edges(side, expect["columns"]) for side in (answer, expect))
        right, given, due = right + len(ours & theirs), given + len(ours), due + len(theirs)
        same_tables = all(answer.get(side) == expect[side] for side in ("reads", "writes"))
        exact += same_tables and ours == theirs
        missing = set() if options.without_schemas else theirs - ours
        if options.misses and (ours - theirs or missing or not same_tables):
            tables = answer.get("error") or (answer["reads"], answer["writes"])
            wrong = sorted(ours - theirs)
            print(f"  {case['id']}: {tables}, wrong {wrong}, missing {sorted(missing)}")
    print(
        f"{path.name}: {exact} of {len(cases)} cases exact ({percent(exact, len(cases)):.1f}%);"
        f" edges {percent(right, given):.2f}% right, {percent(right, due):.1f}% found"
    )
    figure = percent(right, given) if options.without_schemas else percent(exact, len(cases))
    return bool(cases) and figure >= options.at_least


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--catchment", default="target/release/catchment")
    parser.add_argument("--misses", action="store_true", help="print each miss")
    parser.add_argument(
        "--without-schemas",
        choices=["all", "read"],
        help="take these tables away, and judge the edges given as certain",
    )
    parser.add_argument("--at-least", type=float, default=100, metavar="PERCENT")
    options = parser.parse_args()
    passed = [score(path, options) for path in options.files]
    return int(not all(passed))


if __name__ == "__main__":
    sys.exit(main())
