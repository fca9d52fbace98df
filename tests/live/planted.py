"""Tables with planted faults, rules on them, and their figures as plain Python counts them."""

import hashlib
import random
import re
import statistics
from collections import Counter, defaultdict
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

DAYS = ["2024-02-28", "2024-02-29", "2024-03-01"]
DAY, EMPTY_DAY = DAYS[1], "2024-06-01"
AWKWARD = "it's 已付 \\ ${env:HOME}; --"
STATUSES = ["PAID", "SENT", AWKWARD]
PARTITION = "dt = '${date}'"
TABLES = {
    "orders": {
        "id": "text",
        "user_id": "text",
        "amount": "decimal(12,2)",
        "quantity": "text",
        "order": "text",
        "phone": "text",
        "id_card": "text",
        "created": "text",
        "paid": "timestamp",
        "sent_ms": "bigint",
        "got_ms": "bigint",
        "day_number": "int",
        "dt": "text",
    },
    "users": {"id": "int"},
    "mirror": {"id": "text", "total": "decimal(12,2)", "dt": "text"},
    "history": {"user_id": "int", "start_date": "text", "end_date": "text"},
}

CLEAR_PHONES = ["13812345678", "+8613912345678", "tel: 150-1234-5678"]
DIGEST = "ab13812345678c" + hashlib.sha256().hexdigest()[14:]
MASKED_PHONES = ["138****5678", DIGEST, "12345678901", "2024022913812345678901"]
CLEAR_IDS = ["11010519491231002X", "id 440524188001010014", "110105491231002"]
MASKED_IDS = ["110105********002X", DIGEST, "110105194913310021"]
BAD_TIMES = ["2023-02-29 10:00:00", "2024/02/29", "", "2024-02-29 24:00:00"]
SHANGHAI = timedelta(hours=8)


def orders():
    chance = random.Random(6)

    def usually(value, *faults):
        return chance.choice([None, *faults]) if chance.random() < 0.2 else value

    for day, count in zip(DAYS, [60, 150, 50], strict=True):
        midnight = datetime.fromisoformat(day)
        for number in range(count):
            second = chance.choice([-1, 0, 86399, 86400, *chance.sample(range(86400), 12)])
            created = midnight + timedelta(seconds=second)
            sent = int((created - SHANGHAI).replace(tzinfo=UTC).timestamp()) * 1000 + 999
            yield {
                "id": usually(f"{day}-{number}", f"{day}-1", f"{day}-2"),
                "user_id": usually(str(chance.randrange(20)), "77", "x"),
                "amount": usually(
                    Decimal(chance.randrange(10**9, 10**9 + 9999)) / 100, Decimal(10**7 - 1)
                ),
                "quantity": usually(
                    str(chance.randrange(1, 10)), "10", "0", "2.5", " 3 ", "many", "2147483648"
                ),
                "order": usually(chance.choice(STATUSES), "paid", "PAID ", "PAID\n", ""),
                "phone": usually(chance.choice(MASKED_PHONES), *CLEAR_PHONES),
                "id_card": usually(chance.choice(MASKED_IDS), *CLEAR_IDS),
                "created": usually(str(created), created.isoformat() + ".250", day, *BAD_TIMES),
                "paid": usually(created + timedelta(seconds=chance.choice([5, 600, 601, 4000]))),
                "sent_ms": usually(sent),
                "got_ms": usually(sent + chance.choice([100, 1500, 1501, 9000])),
                "day_number": usually(int(created.strftime("%Y%m%d")), 20240230),
                "dt": day,
            }


ORDERS = list(orders())
HISTORY = [
    (1, "2024-01-01", "2024-02-28"),
    (1, "2024-02-29", "9999-12-31"),
    (2, "2024-01-01", "2024-01-31"),  # The next overlaps it by a day.
    (2, "2024-01-31", "9999-99-99"),
    (3, "2024-01-01", "2024-01-30"),  # A gap of a day follows.
    (3, "2024-02-01", None),
    (4, "2024-01-01", "2024-01-31"),  # None is current.
    (5, "2024-01-01", "9999-12-31"),  # Two are.
    (5, "2024-02-01", "9999-12-31"),
    (6, "2024-01-01", "2024-03-31"),  # It holds the next, and so there is no gap.
    (6, "2024-02-01", "2024-02-02"),
    (6, "2024-04-01", "9999-12-31"),
    (7, "2024-02-01", "2024-01-01"),  # It ends before it starts.
    (7, None, "2024-01-01"),
    (7, "2024-01-01", "9999-12-31"),
]
ROWS = {
    "orders": [tuple(row.values()) for row in ORDERS],
    "users": [(number,) for number in [*range(19), 3, None]],
    "mirror": [(row["id"], row["amount"], row["dt"]) for row in ORDERS[::2] + ORDERS[::3]],
    "history": HISTORY,
}


def time_of(text):
    if text is None or text in BAD_TIMES:
        return None
    return datetime.fromisoformat(text).replace(microsecond=0)


def number_of(text):
    try:
        return float(text)
    except ValueError:
        return None


def failing(rows, is_bad, *needed):
    """Rows with a NULL in a needed column pass."""
    tested = [row for row in rows if all(row[column] is not None for column in needed)]
    return {"total": len(rows), "failed": sum(bool(is_bad(row)) for row in tested)}


def uniqueness(rows, columns):
    keys = Counter(tuple(row[column] for column in columns) for row in rows)
    counts = [count for key, count in keys.items() if any(part is not None for part in key)]
    return {
        "total": len(rows),
        "unique": counts.count(1),
        "non_unique": len(counts) - counts.count(1),
        "distinct": len(counts),
        "duplicate": sum(counts) - len(counts),
    }


def accuracy(rows, day):
    truth = {
        (key, total) for key, total, dt in ROWS["mirror"] if dt == day and None not in (key, total)
    }
    missing = [key for row in rows if (key := (row["id"], row["amount"])) not in truth]
    miss = sum(key != (None, None) for key in missing)
    figures = {"accurate": len(rows) - len(missing), "inaccurate": len(missing), "miss": miss}
    return figures | {"matched_fraction": 1 - miss / len(rows) if rows else 1}


def drift(day, column, day_of):
    wanted = date.fromisoformat(day)

    def count(shift, is_of_the_day):
        values = [row[column] for row in ORDERS if row["dt"] == str(wanted + timedelta(shift))]
        return sum(
            (day_of(value) == wanted) == is_of_the_day for value in values if value is not None
        )

    figures = {
        "outside": count(0, False),
        "in_day_before": count(-1, True),
        "in_day_after": count(1, True),
    }
    return figures | {"failed": sum(figures.values())}


def timeliness(rows, begin, end, seconds_of, most):
    latencies = [seconds_of(row) for row in rows if row[begin] is not None and row[end] is not None]
    known = [latency for latency in latencies if latency is not None]
    figures = {
        "total": len(rows),
        "failed": len(latencies) - sum(latency <= most for latency in known),
    }
    return figures | (
        {"avg_seconds": statistics.mean(known), "max_seconds": max(known)} if known else {}
    )


def profile(rows):
    figures = {"total": len(rows)}
    for column in ["amount", "sent_ms", "order"]:
        values = [row[column] for row in rows if row[column] is not None]
        measured = {"null_count": len(rows) - len(values), "distinct_count": len(set(values))}
        if values and column != "amount":
            lengths = [len(str(value)) for value in values]
            measured |= {"min_col_len": min(lengths), "max_col_len": max(lengths)}
            measured["avg_col_len"] = statistics.mean(lengths)
        if values and column != "order":
            values = [Decimal(value) for value in values]
            mean = statistics.mean(values)
            second, fourth = (
                statistics.mean((v - mean) ** power for v in values) for power in (2, 4)
            )
            measured |= {"min": min(values), "max": max(values), "avg": mean}
            measured |= {
                "variance": statistics.variance(values),
                "std_dev": statistics.stdev(values),
            }
            measured["kurtosis"] = fourth / second**2 - 3
        figures |= {f"{column}.{name}": float(value) for name, value in measured.items()}
    return figures


def zipper():
    """Walks each key's calendar, where the SQL compares neighbouring rows."""
    periods, figures = defaultdict(list), Counter(total=len(HISTORY))
    for key, start, end in HISTORY:
        end = "2030-01-01" if end is None or end.startswith("9999") else end
        if start is None or end < start:
            figures["invalid"] += 1
        else:
            periods[key].append([date.fromisoformat(day).toordinal() for day in (start, end)])
    for own in periods.values():
        covered = set()
        for start, end in sorted(own):
            figures["overlaps"] += start in covered
            figures["gaps"] += bool(covered) and start - 1 not in covered and start not in covered
            covered.update(range(start, end + 1))
        current = sum(end == date(2030, 1, 1).toordinal() for _, end in own)
        figures["keys_without_current"] += current == 0
        figures["keys_with_several_current"] += current > 1
    return dict(figures, keys=len(periods))


def cases(day):
    """Each rule's name, its check, and the figures that it must give for the day."""
    rows = [row for row in ORDERS if row["dt"] == day]
    end_of_day = datetime.fromisoformat(day) + timedelta(1)
    paid = [row["paid"] for row in rows if row["paid"]]
    before = sum(row["dt"] == DAYS[0] for row in ORDERS)
    large = [row for row in rows if row["amount"] is not None and row["amount"] > 10**7]
    mirror = {"table": "shop.mirror", "columns": ["id", "total"], "partition": PARTITION}
    query = f"select user_id from shop.orders where {PARTITION} and amount > 10000000;"

    def compact(number):
        return None if number == 20240230 else date.fromisoformat(str(number))

    def in_shanghai(milliseconds):
        return (datetime.fromtimestamp(milliseconds // 1000, UTC) + SHANGHAI).date()

    def until_paid(row):
        return (created := time_of(row["created"])) and (row["paid"] - created).total_seconds()

    def is_int(text):
        return text is not None and text.strip().isdigit() and int(text) < 2**31

    def check(kind, **settings):
        return {"type": kind, **settings}

    return {
        "nulls": (
            check("completeness", columns=["id", "order"]),
            failing(rows, lambda row: None in (row["id"], row["order"])),
        ),
        "condition": (
            check("completeness", condition="amount >= 10000000"),
            failing(rows, lambda row: row["amount"] is None or row["amount"] < 10**7),
        ),
        "unique": (check("uniqueness", columns=["id"]), uniqueness(rows, ["id"])),
        "distinct": (
            check("distinctness", columns=["user_id", "day_number"]),
            uniqueness(rows, ["user_id", "day_number"]),
        ),
        "accuracy": (
            check("accuracy", columns=["id", "amount"], reference=mirror),
            accuracy(rows, day),
        ),
        "references": (
            check(
                "references",
                columns=["user_id"],
                reference={"table": "shop.users", "columns": ["id"]},
            ),
            failing(rows, lambda row: row["user_id"] in ("19", "77", "x"), "user_id"),
        ),
        "range": (
            check("range", column="amount", min=10**7, max=10000050.5),
            failing(rows, lambda row: not 10**7 <= row["amount"] <= 10000050.5, "amount"),
        ),
        "range_of_text": (
            check("range", column="quantity", min=1, max=9),
            failing(rows, lambda row: not 1 <= (number_of(row["quantity"]) or 0) <= 9, "quantity"),
        ),
        "pattern": (
            check("pattern", column="order", regex=r"[A-Z]{4}|it's\s已付.*"),
            failing(
                rows, lambda row: not re.fullmatch(r"[A-Z]{4}|it's\s已付.*", row["order"]), "order"
            ),
        ),
        "allowed": (
            check("allowed_values", column="order", values=STATUSES),
            failing(rows, lambda row: row["order"] not in STATUSES, "order"),
        ),
        "allowed_numbers": (
            check("allowed_values", column="day_number", values=[20240229]),
            failing(rows, lambda row: row["day_number"] != 20240229, "day_number"),
        ),
        "schema": (
            check("schema", types={"quantity": "int", "created": "timestamp", "amount": "number"}),
            failing(
                rows,
                lambda r: not (is_int(r["quantity"]) and time_of(r["created"]) and r["amount"]),
            ),
        ),
        "phone": (
            check("masked", column="phone", holds="phone"),
            failing(rows, lambda row: row["phone"] in CLEAR_PHONES),
        ),
        "id_card": (
            check("masked", column="id_card", holds="id_card"),
            failing(rows, lambda row: row["id_card"] in CLEAR_IDS),
        ),
        "latency": (
            check("timeliness", begin="created", end="paid", max_seconds=600),
            timeliness(rows, "created", "paid", until_paid, 600),
        ),
        "latency_ms": (
            check(
                "timeliness",
                begin="sent_ms",
                end="got_ms",
                max_seconds=1.5,
                format="epoch_milliseconds",
            ),
            timeliness(
                rows, "sent_ms", "got_ms", lambda row: (row["got_ms"] - row["sent_ms"]) / 1000, 1.5
            ),
        ),
        "freshness": (
            check("freshness", column="paid"),
            {
                "latest": max(paid).replace(tzinfo=UTC).timestamp(),
                "age_minutes": max((end_of_day - max(paid)).total_seconds() / 60, 0),
            }
            if paid
            else {"total": 0},
        ),
        "row_count": (
            check("row_count"),
            {"total": len(rows), "baseline": before, "change": 1.5}
            if rows
            else {"total": 0, "change": 1},
        ),
        "drift": (
            check("drift", column="created"),
            drift(day, "created", lambda text: time_of(text) and time_of(text).date()),
        ),
        "drift_compact": (
            check("drift", column="day_number", format="compact"),
            drift(day, "day_number", compact),
        ),
        "drift_ms": (
            check("drift", column="sent_ms", format="epoch_milliseconds"),
            drift(day, "sent_ms", in_shanghai),
        ),
        "profile": (check("profiling", columns=["amount", "sent_ms", "order"]), profile(rows)),
        "sql": (
            check("sql", query=query, bad="user_id = '77'"),
            failing(large, lambda row: row["user_id"] == "77"),
        ),
        "zipper": (check("zipper", key=["user_id"], start="start_date", end="end_date"), zipper()),
    }
