"""Prints docs/rules.md from the catalogue inside the program that is its argument."""

import json
import re
import subprocess
import sys

INTRODUCTION = """\
# Rules

Every failure names one of these rules. `wireproof explain RULE` lists the cases that test it.
`make rules-page` writes this page from `vectors/*/rules.jsonl`.

| Level | A candidate that departs from the rule |
|---|---|
| must | fails |
| should | gets a warning, and passes |
| either | passes, unless it crashes or hangs: the protocol leaves the choice open |
"""


def rules_page(program: str) -> str:
    listing = subprocess.check_output([program, "list", "--rules", "--json"])
    tables: dict[str, str] = {}
    for rule in map(json.loads, listing.splitlines()):
        statement = re.sub(r"[\\`*_<\[|$~&]", r"\\\g<0>", rule["statement"])
        area = rule["id"].rpartition(".")[0]
        tables.setdefault(area, f"\n## {area}\n\n| Rule | Level | Statement |\n|---|---|---|\n")
        tables[area] += f"| `{rule['id']}` | {rule['level']} | {statement} |\n"
    return INTRODUCTION + "".join(tables.values())


if __name__ == "__main__":
    sys.stdout.buffer.write(rules_page(sys.argv[1]).encode())
