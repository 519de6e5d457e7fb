"""`wireproof init`, and the starters that it writes."""

# ruff: noqa: E501 - the lines of other languages

import json
import re
import subprocess
import sys

import pytest

# For each language: the file to fill in, and what to put in place of each example in it. The
# "library" decodes 01 to the value that it last encoded, refuses 02, and crashes on anything else.
# Its stream decoder gives each chunk back, and refuses to end.
LIBRARIES = {
    "python": (
        "candidate.py",
        '"pi-cbor": lambda data, _: KEPT[-1] if data == b"\\1" else int("x" if data == b"\\2" else [])',
        '"pi-frame": lambda _: type("S", (), {"push": lambda _, c: [c], "end": lambda _: int("x")})()',
        '"pi-cbor": lambda value, _: KEPT.append(value) or print("noise") or b"\\1"',
        "KEPT = []\nREFUSALS = (ValueError,)",
    ),
    "typescript": (
        "candidate.mts",
        '"pi-cbor": (data) => (data[0] === 1 ? kept : data[0] === 2 ? JSON.parse("") : BigInt("") / 0n)',
        '"pi-frame": () => ({ push: (chunk) => [Buffer.from(chunk)], end: () => JSON.parse("") })',
        '"pi-cbor": (value) => ((kept = value), console.log("noise"), Buffer.of(1))',
        "let kept: unknown;\nrefusals.push(SyntaxError);",
    ),
    "go": (
        "candidate.go",
        '"pi-cbor": func(d []byte, _ Limits) (any, error) { return kept, []error{nil, refusal{}}[d[0]-1] }',
        '"pi-frame": func(Limits) StreamDecoder { return Stream(echo, func() error { return refusal{} }) }',
        '"pi-cbor": func(value any, _ Limits) ([]byte, error) { kept = value; return []byte{1}, nil }',
        'var kept any\ntype refusal struct{}\nfunc (refusal) Error() string { return "no" }\n'
        "func echo(c []byte) ([][]byte, error) { return [][]byte{append([]byte{}, c...)}, nil }",
    ),
    "rust": (
        "src/candidate.rs",
        '("pi-cbor", |d, _| [true, false][d[0] as usize - 1].then(kept).ok_or("no".into()))',
        '("pi-frame", |_| Box::new(Echo))',
        '("pi-cbor", |value, _| Ok({ *KEPT.lock().unwrap() = value.clone(); vec![1] }))',
        "use crate::{Outcome, Value};\n"
        "static KEPT: std::sync::Mutex<Value> = std::sync::Mutex::new(Value::Null);\n"
        "fn kept() -> Value { KEPT.lock().unwrap().clone() }\n"
        "struct Echo;\nimpl crate::StreamDecoder for Echo {\n"
        "fn push(&mut self, c: &[u8]) -> Outcome<Vec<Value>> { Ok(vec![Value::Bytes(c.into())]) }\n"
        'fn end(&mut self) -> Outcome<()> { Err("no".into()) } }',
    ),
}
LANGUAGES = [
    "python",
    "typescript",
    pytest.param("go", marks=pytest.mark.slow),
    pytest.param("rust", marks=pytest.mark.slow),
]
PARTS = [None, True, -(2**53) + 1, "é\u2028", {"$float": "8" + "0" * 15}, {"$bytes": ""}, []]
VALUE = {"$map": [["__proto__", [*PARTS, {"$map": []}]]]}


def build(language, folder, root):
    """Gives the adapter's command."""
    modules = root / "candidates/pi-npm/node_modules"
    tsc = [modules / ".bin/tsc", "--strict", "--skipLibCheck", "--module", "nodenext"]
    tsc += ["--rewriteRelativeImportExtensions", "--erasableSyntaxOnly", "--types", "node"]
    tsc += ["--typeRoots", modules / "@types", "--lib", "es2022", "adapter.mts"]
    step, *command = {
        "python": [["true"], sys.executable, folder / "adapter.py"],
        "typescript": [tsc, "node", folder / "adapter.mjs"],
        "go": [["go", "build", "-o", "adapter", "adapter.go", "candidate.go"], folder / "adapter"],
        "rust": [["cargo", "build", "--quiet"], folder / "target/debug/adapter"],
    }[language]
    subprocess.run(step, cwd=folder, check=True)
    return command


def fill_in(language, folder):
    name, *entries, rest = LIBRARIES[language]
    path = folder / name
    examples = re.compile(r'^\s+(#|//) \(?"pi-.*$', re.MULTILINE)
    path.write_text(examples.sub(lambda _: entries.pop(0) + ",", path.read_text()) + rest + "\n")
    assert not entries


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_starter_says_what_to_do_and_then_works(cli, root, tmp_path, language):
    assert "TODO in wireproof-adapter/" in cli("init", language, cwd=tmp_path).stdout
    folder = tmp_path / "wireproof-adapter"
    first_run = cli("run", "--", *build(language, folder, root), status=2)
    assert f"Next: fill in a call marked TODO in {LIBRARIES[language][0]}" in first_run.stderr

    fill_in(language, folder)
    requests = [
        {"op": "hello"},
        {"op": "pi-cbor.encode", "value": VALUE},
        {"op": "pi-cbor.decode", "hex": "01"},
        {"op": "pi-cbor.encode", "value": {"$cbor": "01"}},
        {"op": "pi-cbor.decode", "hex": "01", "cborValues": True},
        {"op": "pi-frame.decode", "steps": ["ab", None, "cd"]},
        {"op": "pi-cbor.decode", "hex": "02"},
        {"op": "pi-cbor.decode", "hex": "03"},
    ]
    lines = [{"id": n, "limits": {}, **request} for n, request in enumerate(requests)]
    text = "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines)
    output = subprocess.check_output(build(language, folder, root), input=text.encode())
    replies = sorted(map(json.loads, output.splitlines()), key=lambda reply: reply["id"])
    hello, encoded, decoded, _, carried, stream, refused, crashed = replies
    offered = {"pi-cbor.decode", "pi-cbor.encode", "pi-frame.decode", "cbor-values"}
    assert set(hello["capabilities"]) - {"hello"} == offered
    assert (encoded["hex"], decoded["value"], carried["value"]) == ("01", VALUE, {"$cbor": "01"})
    items = ["error" in step or step["items"] for step in stream["steps"]]
    assert items == [[{"$bytes": "ab"}], True, [{"$bytes": "cd"}]]
    assert (set(refused), set(crashed)) == ({"id", "error"}, {"id", "crash"})


def test_init_overwrites_nothing(cli, tmp_path):
    (tmp_path / "candidate.go").write_text("mine")
    assert "candidate.go exists" in cli("init", "go", tmp_path, status=2).stderr
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"candidate.go": "mine"}
