"""The suite's data files follow their schemas."""

import json
from collections import Counter
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

VECTORS = Path(__file__).parent.parent / "vectors"
RULE_FILES = sorted(VECTORS.glob("*/rules.jsonl"))
VECTOR_FILES = sorted(set(VECTORS.glob("*/**/*.jsonl")) - set(RULE_FILES))
GOOD = {
    "id": "mine/tag",
    "layer": "pi-cbor",
    "op": "decode",
    "rules": ["pi.cbor.no-tags"],
    "reason": "Tag 1 is refused.",
    "verdict": "reject",
    "hex": "C1 00",
}


def validator(name):
    schema = json.loads((VECTORS / f"{name}.schema.json").read_text())
    Draft202012Validator.check_schema(schema)
    return Draft202012Validator(schema)


RULE_SCHEMA = validator("rule")
VECTOR_SCHEMA = validator("vector")


def records(*paths):
    return [json.loads(line) for path in paths for line in path.read_bytes().splitlines()]


def faults(schema, path):
    return [
        f"{record['id']}: {error.message}"
        for record in records(path)
        for error in schema.iter_errors(record)
    ]


def short_name(path):
    return str(path.relative_to(VECTORS))


@pytest.mark.parametrize("path", RULE_FILES, ids=short_name)
def test_rules_follow_the_schema(path):
    assert faults(RULE_SCHEMA, path) == []


@pytest.mark.parametrize("path", VECTOR_FILES, ids=short_name)
def test_vectors_follow_the_schema(path):
    assert faults(VECTOR_SCHEMA, path) == []


def test_no_two_pi_vectors_have_the_same_input():
    def input_of(vector):
        given = vector.get("steps") or vector["hex" if vector["op"] == "decode" else "value"]
        return json.dumps([vector["layer"], vector["op"], vector.get("limits"), given])

    inputs = Counter(
        input_of(vector) for vector in records(*VECTOR_FILES) if vector["id"].startswith("pi/")
    )
    assert len(inputs) >= 1500
    assert [given for given, count in inputs.items() if count > 1] == []


@pytest.mark.parametrize(
    "change",
    [
        {"id": "has space"},
        {"rules": []},
        {"hex": "c10"},
        {"hex": {"repeat": 2}},
        {"verdict": "accept"},
        {"op": "encode"},
        {"op": "encode", "value": [{"$float": "00"}]},
        {"steps": [{"end": True}]},
        {"limit": {}},
    ],
    ids=json.dumps,
)
def test_the_schema_refuses_a_malformed_vector(change):
    assert VECTOR_SCHEMA.is_valid(GOOD)
    assert not VECTOR_SCHEMA.is_valid(GOOD | change)
