"""Past each stated limit comes a clear refusal, under a cap on memory and on CPU time."""

import json
import resource
import sys

import pytest

MIB = 1 << 20
VECTOR = {
    "id": "mine/vector",
    "layer": "pi-cbor",
    "op": "encode",
    "rules": ["pi.cbor.depth"],
    "reason": "It is too much.",
    "verdict": "reject",
}
SCRIPT = "role pi-server\ncase mine/script\nrules pi.server.hello\n"
TRACE = "role pi-server\ncase trace\nrules pi.server.hello\n"


@pytest.fixture
def capped(cli):
    """Gives all the output. Passing a cap kills the program or makes it say bad_alloc."""

    def run(*arguments, status, mebibytes=128):
        def cap():
            resource.setrlimit(resource.RLIMIT_DATA, (mebibytes * MIB, mebibytes * MIB))
            resource.setrlimit(resource.RLIMIT_CPU, (10, 10))

        done = cli(*arguments, status=status, preexec_fn=cap)
        return done.stdout + done.stderr

    return run


def vector(**fields):
    return json.dumps({**VECTOR, **fields})


def chain(template, length):
    return "".join(template.format(link, link + 1) for link in range(length))


FILES = {
    "JSON nesting": ("x.jsonl", '{"value":' + "[" * 10**6 + "]" * 10**6 + "}", "1024 deep"),
    "recipe nesting": ("x.jsonl", vector(value={"$nest": 1025, "in": 0}), "1024 deep"),
    "recipe bytes": (
        "x.jsonl",
        vector(value={"$bytes": {"repeat": 128 * MIB + 1, "of": "00"}}),
        "past 128 MiB",
    ),
    "recipe parts": ("x.jsonl", vector(value={"$repeat": 20_000_001, "of": 0}), "20000000 parts"),
    "recipe keys": (
        "x.jsonl",
        vector(value={"$keys": 10**15, "digits": 16, "of": 0}),
        "20000000 parts",
    ),
    "recipes in recipes": (
        "x.jsonl",
        vector(value={"$repeat": 10**5, "of": {"$repeat": 10**5, "of": 0}}),
        "20000000 parts",
    ),
    "recipe counter": (
        "x.jsonl",
        vector(op="decode", hex={"repeat": 10**18, "of": {"counter": 20}}),
        "past 128 MiB",
    ),
    "blocks": ("x.script", SCRIPT + "repeat 1 n\n" * 33 + "end\n" * 33, "32"),
    "uses": (
        "x.script",
        SCRIPT + chain("define a{}\nuse a{}\nend\n", 33) + "define a33\nend\nuse a0\n",
        "more than 32 deep",
    ),
    "functions": (
        "x.script",
        SCRIPT + chain("let a{}(x) = $a{}($x)\n", 65) + "let a65(x) = 0\n> $a0(0)\n",
        "more than 64 deep",
    ),
    "work": ("x.script", SCRIPT + "repeat 1000000000000 n\nend\n", "the case takes more than"),
}


@pytest.mark.parametrize("limit", FILES)
def test_a_file_past_a_limit(capped, reference, tmp_path, limit):
    name, text, refusal = FILES[limit]
    (tmp_path / name).write_text(text)
    output = capped("run", "mine/*", "--vectors", tmp_path, *reference, status=2, mebibytes=512)
    assert refusal in output
    assert f"{name}:" in output


@pytest.mark.parametrize("option", ["--vectors", "--known-failures"])
def test_a_file_past_1_gib(capped, reference, tmp_path, option):
    with (tmp_path / "x.jsonl").open("w") as sparse:
        sparse.truncate(1024 * MIB + 1)
    assert "larger than 1 GiB" in capped("run", option, sparse.name, *reference, status=2)


def test_too_many_vectors(capped, tmp_path):
    arguments = ["vectors", "generate", "--count", 1_000_001, "--out", tmp_path]
    assert "1000000" in capped(*arguments, status=2)


@pytest.mark.parametrize(
    ("layer", "start", "rule"),
    [
        ("pi-cbor", b"\x81" * 10**6, "pi.cbor.depth"),
        ("pi-cbor", b"\x9a\x00\x0f\x42\x41", "pi.cbor.container-length"),
        ("pi-cbor", b"\x5a\x01\x00\x00\x01", "pi.cbor.byte-length"),
        ("pi-cbor", b"\xba\x00\x0f\x42\x40\x61\x61" * 64, "pi.cbor.single-item"),
        ("pi-client", b"\x01\x00\x00\x01", "pi.frame.limit"),
        ("mux-client", b"[" * 502 + b"]" * 502, "nested too deeply"),
    ],
    ids=["depth", "container", "string", "declared", "frame", "json"],
)
def test_wire_bytes_past_a_limit(capped, tmp_path, layer, start, rule):
    (tmp_path / "wire").write_bytes(start)
    assert rule in capped("decode", layer, tmp_path / "wire", status=1)


def test_a_tag_as_a_key_does_not_make_decode_build_the_value(capped, tmp_path):
    maps = b"\x9a\x00\x0f\x42\x40" + b"\xa0" * 10**6
    (tmp_path / "wire").write_bytes(b"\xa2\x61a\xa1\x61b\x84" + maps * 4 + b"\x64$map\xa0")
    output = capped("decode", "pi-cbor", tmp_path / "wire", status=0, mebibytes=64)
    assert output.startswith('{"$map":[["a",{"b":[[{},{},')
    assert output.endswith('{}]]}],["$map",{}]]}\n')


def test_an_endless_line_of_a_trace(capped):
    assert "128 MiB" in capped("check", "/dev/zero", status=2, mebibytes=512)


def test_too_many_connections_in_a_trace(capped, tmp_path):
    (tmp_path / "trace").write_text(TRACE + chain("c{}> open\n", 10_001))
    assert "10000" in capped("check", tmp_path / "trace", status=2)


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (["./no-such-file"], "No such file"),
        (["true"], "exited with status 0"),
        (["cat"], 'lacks "name"'),
        (["yes"], 'it wrote "y"'),
        (["cat", "/dev/zero"], r'a line of over 1 MiB, which starts "\u0000\u0000'),
        (["sleep", "40"], "did not answer within 1 s"),
        (["sh", "-c", "yes >&2"], "did not answer within 1 s"),
    ],
)
def test_what_is_no_adapter_cannot_be_judged(capped, command, cause):
    output = capped("run", "--timeout", 1, "--", *command, status=2)
    assert cause in output
    assert len(output) < 20_000


def test_an_endless_reply(capped, root, program):
    adapter = [sys.executable, root / "tests/faulty_adapter.py", program, "flood", "pi-cbor.decode"]
    output = capped("run", "pi/cbor/decode/tag/1", "--", *adapter, status=1)
    assert "a line of over 8 MiB" in output


@pytest.mark.parametrize(
    ("how", "refusal"),
    [
        ("before-answering", "it sent over 128 MiB at once"),
        ("after-answering", "it sent over 256 MiB in one case"),
        ("connections", "connection 513 was closed"),
    ],
)
def test_a_candidate_that_floods_a_scenario(capped, root, tmp_path, how, refusal):
    script = 'role pi-client\ncase mine/x\nrules pi.client.hello\n! $connect\n= {"event":"never"}\n'
    (tmp_path / "x.script").write_text(script)
    adapter = [sys.executable, root / "tests/flooding_adapter.py", how]
    arguments = ["mine/*", "--vectors", tmp_path, "--timeout", 60, "--", *adapter]
    assert refusal in capped("run", *arguments, status=1, mebibytes=640)
