"""The report files, and `wireproof report`."""

import json
import re
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import jsonschema
import pytest
from markdown_it import MarkdownIt

FORMATS = ["json", "junit", "html", "markdown", "annotations"]


def load(path):
    return json.loads(path.read_text())


def outcomes(path):
    return {case["id"]: case["outcome"] for case in load(path)["cases"]}


def tags_of(markdown):
    return set(re.findall(r"<(\w+)", MarkdownIt().enable("table").render(markdown)))


@pytest.fixture
def shards(cli, reference, my_cases, tmp_path):
    paths = [tmp_path / f"{index}.json" for index in (1, 2, 3)]
    for path in paths:
        options = ["--vectors", my_cases, "--shard", f"{path.stem}/3", "--json", path]
        cli("run", "mine", *options, *reference)
    return paths


def test_json_follows_its_schema(root, noisy_reports, scenario_report, shards):
    validator = jsonschema.Draft202012Validator(load(root / "reports/report.schema.json"))
    for path in (noisy_reports / "report.json", scenario_report, shards[0]):
        validator.validate(load(path))
    assert not validator.is_valid({**load(scenario_report), "candidate": "\x1b[31m"})
    assert outcomes(noisy_reports / "report.json") == {
        "mine/passes": "pass",
        "mine/rejects": "unexpected-pass",
        "mine/fails": "fail",
        "mine/crashes": "crash",
        "mine/known": "known-failure",
        "mine/skipped": "skip",
    }


def test_junit_follows_its_schema_and_counts_right(noisy_reports):
    path, schema = noisy_reports / "report.junit", Path(__file__).with_name("junit.xsd")
    subprocess.run(["xmllint", "--noout", "--schema", schema, path], check=True)
    suite = ElementTree.parse(path).find("testsuite")
    counts = [int(suite.get(name)) for name in ("tests", "failures", "errors", "skipped")]
    found = [len(suite.findall(f".//{tag}")) for tag in ("testcase", "failure", "error", "skipped")]
    assert counts == found == [7, 3, 1, 2]


@pytest.mark.parametrize("name", ["console", *(f"report.{name}" for name in FORMATS)])
def test_no_control_character_gets_through(noisy_reports, name):
    text = (noisy_reports / name).read_bytes().decode()
    assert "forged" in text
    assert not re.search("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202e]", text)


def test_markdown_renders_a_candidates_text_as_code(cli, noisy_reports, scenario_report, campaign):
    page = campaign / "page.md"
    inputs = [noisy_reports / "report.json", scenario_report, campaign]
    cli("report", *inputs, "--markdown", page, status=1)
    table = {"table", "thead", "tbody", "tr", "th", "td"}
    ours = table | {"h2", "h3", "p", "ul", "li", "pre", "code", "details", "summary"}
    assert tags_of(page.read_text()) == ours
    assert "| `pi.cbor.definite` | ❌ 1 case | |\n" in page.read_text()


def test_markdown_stays_within_githubs_limit(cli, noisy_reports, tmp_path):
    report = load(noisy_reports / "report.json")
    case = next(case for case in report["cases"] if case["outcome"] == "fail")
    report["cases"] = [
        {**case, "id": f"c{n}", "defect": {**case["defect"], "rule": f"r{n}"}} for n in range(900)
    ]
    (tmp_path / "in.json").write_text(json.dumps(report))
    cli("report", "in.json", "--markdown", "out.md", status=1, cwd=tmp_path)
    page = (tmp_path / "out.md").read_text()
    assert len(page.encode()) < 2**20
    assert "does not fit" in page and "img" not in tags_of(page)


def test_annotations_are_one_line_each_and_point_at_the_users_file(noisy_reports, my_cases):
    lines = (noisy_reports / "report.annotations").read_text().splitlines()
    assert [line.split("::")[1] for line in lines] == [
        "error title=Wireproof",
        f"error title=Unexpected pass (1 case),file={my_cases},line=2",
        f"error title=pi.cbor.definite (1 case),file={my_cases},line=3",
        f"error title=pi.cbor.single-item (1 case),file={my_cases},line=4",
    ]
    assert "100%250A" in lines[2]


def test_converting_gives_what_the_run_wrote(cli, noisy_reports, scenario_report, tmp_path):
    outputs = [f"--{name}={tmp_path / name}" for name in FORMATS]
    done = cli("report", noisy_reports / "report.json", *outputs, status=1)
    assert done.stdout == (noisy_reports / "console").read_text()
    for name in ("json", "html", "markdown", "annotations"):
        assert (tmp_path / name).read_text() == (noisy_reports / f"report.{name}").read_text()
    cli("report", scenario_report, "--json", tmp_path / "json", status=1)
    assert load(tmp_path / "json") == load(scenario_report)


def test_shards_merge(cli, shards, tmp_path):
    cli("report", *shards, "--json", tmp_path / "all.json")
    assert list(outcomes(tmp_path / "all.json").values()) == ["pass"] * 6


def test_a_missing_shard_fails_the_merge(cli, shards):
    assert "shard 2/3 is missing" in cli("report", shards[0], shards[2], status=1).stdout


def test_two_runs_of_one_candidate_stay_apart(cli, scenario_report, tmp_path):
    (tmp_path / "new.json").write_text(scenario_report.read_text())
    inputs = ["report", scenario_report, "new.json"]
    assert "(new.json)" in cli(*inputs, status=1, cwd=tmp_path).stdout
    assert "holds one run" in cli(*inputs, "--junit=out", status=2, cwd=tmp_path).stderr


def test_an_input_is_never_overwritten(cli, shards):
    before = shards[0].read_text()
    assert "is an input" in cli("report", *shards, "--html", shards[0], status=2).stderr
    assert shards[0].read_text() == before


def test_a_report_saved_by_an_editor_reads_the_same(cli, scenario_report, tmp_path):
    text = "\ufeff" + json.dumps(load(scenario_report), indent=2).replace("\n", "\r\n") + "\r\n"
    (tmp_path / "saved.json").write_bytes(text.encode())
    done = cli("report", tmp_path / "saved.json", status=1)
    assert done.stdout == cli("report", scenario_report, status=1).stdout


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 2}, '"format" is 2'),
        ({"cases": None}, '"cases" is missing'),
        ({"cases": []}, "nothing was judged"),
        ({"cases": [{"id": "a", "rules": [], "outcome": "ok"}]}, 'case 1: "outcome" is "ok"'),
        ({"cases": [{"id": "a;b", "rules": [], "outcome": "pass"}]}, "must be a path"),
        ({"seconds": -1}, "not a duration"),
    ],
)
def test_a_bad_report_is_refused_with_its_cause(cli, scenario_report, tmp_path, change, message):
    (tmp_path / "bad.json").write_text(json.dumps({**load(scenario_report), **change}))
    assert message in cli("report", tmp_path / "bad.json", status=2).stderr
