"""The tables of docs/mux.md name real cases, and leave no cell of the matrix out."""

import re

import pytest

EVENTS = [
    *("host/matrix/item", "host/matrix/end", "host/matrix/cancel", "host/matrix/overflow"),
    *("host/matrix/refused", "host/matrix/return", "host/matrix/throw", "host/matrix/close"),
    *("client/matrix/send", "client/matrix/end", "client/matrix/downlink-ends"),
]
STATES = ["opening", "running", "ended", "terminated"]
IMPOSSIBLE = {
    "mux/host/matrix/overflow-ended",
    "mux/host/matrix/overflow-terminated",
    "mux/host/matrix/refused-opening",
    "mux/host/matrix/refused-terminated",
    "mux/host/matrix/return-opening",
    "mux/client/matrix/downlink-ends-opening",
}


@pytest.fixture(scope="module")
def cases(cli):
    return set(re.findall(r"^mux/\S+", cli("list", "mux/*").stdout, re.MULTILINE))


def table_under(root, heading):
    """The body of the table, without its first column. A cell gives its case if it names one."""
    section = (root / "docs/mux.md").read_text().split(f"## {heading}\n")[1].split("\n## ")[0]
    rows = [line.split("|")[2:-1] for line in section.splitlines() if line.startswith("|")][2:]
    return [[re.sub(r".*`(mux/\S+)`", r"\1", cell.strip()) for cell in row] for row in rows]


def test_each_possible_cell_of_the_matrix_has_its_case(root, cases):
    cells = [[f"mux/{event}-{state}" for state in STATES] for event in EVENTS]
    wanted = [["impossible" if cell in IMPOSSIBLE else cell for cell in row] for row in cells]
    assert table_under(root, "The boundary matrix") == wanted
    possible = {cell for row in cells for cell in row} - IMPOSSIBLE
    assert {case for case in cases if "/matrix/" in case} == possible


def test_each_row_of_the_half_close_table_has_a_case_for_both_sides(root, cases):
    rows = table_under(root, "Half-close and termination")
    assert len(rows) == 7
    for host, client in rows:
        assert host.startswith("mux/host/") and host in cases
        assert client.startswith("mux/client/") and client in cases
