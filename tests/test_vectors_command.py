"""`wireproof vectors generate`, `add` and `verify`."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

LAYERS = {"pi-cbor", "pi-frame", "pi-client", "pi-server", "mux-client", "mux-host"}
NULL_MEMBER = {
    "id": "mine/null-member",
    "layer": "pi-cbor",
    "op": "decode",
    "rules": ["pi.cbor.simple"],
    "reason": "Null is kept.",
    "verdict": "accept",
    "hex": "a16161f6",
    "value": {"a": None},
}


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def vectors_in(folder):
    return [json.loads(line) for text in contents(folder).values() for line in text.splitlines()]


@pytest.fixture
def generate(cli, tmp_path):
    def run(name, *options):
        cli("vectors", "generate", "--out", tmp_path / name, *options)
        return tmp_path / name

    return run


@pytest.fixture
def add(cli):
    return lambda *words, **options: json.loads(cli("vectors", "add", *words, **options).stdout)


def test_a_seed_gives_the_same_files_and_another_seed_others(generate):
    first, again, other = (
        generate(name, "--seed", seed, "--count", 300)
        for name, seed in zip("abc", (7, 7, 8), strict=True)
    )
    assert contents(first) == contents(again)
    reasons = [{vector["reason"] for vector in vectors_in(folder)} for folder in (first, other)]
    assert len(reasons[0] - reasons[1]) > 50


def test_generated_vectors_are_distinct_and_join_the_suite(generate, judge, reference, cli):
    folder = generate("mine", "--seed", 1, "--count", 1200)
    vectors = vectors_in(folder)
    assert (
        len({json.dumps(vector | {"id": "", "reason": "", "rules": []}) for vector in vectors})
        == 1200
    )
    assert {(vector["layer"], vector["verdict"]) for vector in vectors} == {
        (layer, verdict) for layer in LAYERS for verdict in ("accept", "reject")
    }
    cases = judge("generated/*", "--vectors", folder, *reference)
    assert [case["outcome"] for case in cases.values()] == ["pass"] * 1200
    assert "1200 cases: 0 wrong, 0 warnings" in cli("vectors", "verify", folder).stdout


def test_every_binding_codec_rule_can_be_generated(generate, cli):
    listed = cli("list", "--json", "pi.cbor.*", "pi.frame.*", "pi.envelope.*", "mux.frame.*").stdout
    binding = {
        rule["id"] for rule in map(json.loads, listed.splitlines()) if rule["level"] == "must"
    }
    vectors = vectors_in(generate("mine", "--seed", 2, "--count", 5000))
    assert binding - {rule for vector in vectors for rule in vector["rules"]} == set()


def test_layers_and_rules_can_be_chosen(generate):
    options = ["--seed", 3, "--count", 60, "--layer", "pi-c*", "--rule", "pi.cbor.utf8"]
    vectors = vectors_in(generate("mine", *options))
    assert len(vectors) == 60
    assert {vector["layer"] for vector in vectors} == {"pi-cbor", "pi-client"}
    assert all("pi.cbor.utf8" in vector["rules"] for vector in vectors)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--layer", "cbor"], "no layer matches cbor"),
        (["--rule", "utf8"], "no rule matches utf8"),
        (["--layer", "pi-frame", "--rule", "pi.server.cancel"], "no vector for those rules"),
        (["--count", "0"], "--count"),
    ],
)
def test_generate_says_why_it_made_nothing(cli, tmp_path, options, cause):
    assert cause in cli("vectors", "generate", "--out", tmp_path, *options, status=2).stderr
    assert contents(tmp_path) == {}


def test_generate_overwrites_nothing(cli, tmp_path):
    (tmp_path / "pi-server-seed-1.jsonl").write_bytes(b"mine")
    done = cli("vectors", "generate", "--seed", 1, "--out", tmp_path, status=2)
    assert "pi-server-seed-1.jsonl" in done.stderr
    assert contents(tmp_path) == {"pi-server-seed-1.jsonl": b"mine"}


@pytest.mark.parametrize(
    ("words", "verdict", "rule"),
    [
        (["pi-cbor", "--hex", "C1 00"], "reject", "pi.cbor.no-tags"),
        (["pi-cbor", "--hex", ""], "reject", "pi.cbor.single-item"),
        (["pi-cbor", "--hex", "818100", "--limit", "maxDepth=1"], "reject", "pi.cbor.depth"),
        (["pi-cbor", "--value", "1e300"], "reject", "pi.cbor.encode-refuses"),
        (["pi-frame", "--hex", "000000"], "reject", "pi.frame.truncated"),
        (["pi-frame", "--hex", "00000000 0000000161"], "accept", "pi.frame.chunking"),
        (
            ["pi-client", "--value", '{"type":"hello","version":8}'],
            "accept",
            "pi.envelope.client-hello",
        ),
        (["pi-server", "--value", '{"type":"hello","version":8}'], "reject", "pi.envelope.encode"),
        (["mux-host", "--hex", b'{"type":"end","streamId":""}'.hex()], "reject", "mux.frame.ids"),
        (
            ["mux-host", "--hex", b'{"type":"end","streamId":"a","streamId":"b"}'.hex()],
            "either",
            "mux.frame.json-corners",
        ),
        (["mux-host", "--value", '{"type":"end"}'], "either", "mux.frame.shape"),
    ],
)
def test_add_fills_in_the_verdict_and_rule(add, cli, tmp_path, words, verdict, rule):
    vector = add(*words)
    assert (vector["verdict"], vector["rules"][0]) == (verdict, rule)
    cli("vectors", "add", *words, "--out", tmp_path)
    assert vectors_in(tmp_path) == [vector]
    assert "0 wrong, 0 warnings" in cli("vectors", "verify", tmp_path).stdout


def test_add_takes_hex_a_file_standard_input_or_a_value(add, tmp_path):
    wire = bytes.fromhex("a16161f6")
    (tmp_path / "item.bin").write_bytes(wire)
    decoded = add("pi-cbor", "--hex", wire.hex())
    assert decoded["value"] == {"a": None}
    assert add("pi-cbor", tmp_path / "item.bin") == add("pi-cbor", "-", stdin=wire) == decoded
    assert add("pi-cbor", "--value", '{"a":null}')["hex"] == wire.hex()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["pi-cbor"], "give one input"),
        (["pi-cbor", "--hex", "00", "--value", "0"], "give one input"),
        (["pi-cbor", "--value", '{"a":1,"a":2}'], "repeated key"),
        (["pi-frame", "--value", "1"], "$bytes"),
        (["pi-cbor", "--hex", "00", "--rule", "pi.nothing"], "pi.nothing"),
        (["pi-cbor", "--hex", "00", "--id", "pi/cbor/decode/tag/1"], "built-in suite"),
        (["pi-cbor", "--hex", "00", "--id", NULL_MEMBER["id"]], "already taken"),
    ],
)
def test_a_refused_addition_changes_nothing(cli, tmp_path, words, cause):
    file = tmp_path / "mine.jsonl"
    file.write_text(json.dumps(NULL_MEMBER))
    assert cause in cli("vectors", "add", *words, "--out", file, status=2).stderr
    assert contents(tmp_path) == {"mine.jsonl": json.dumps(NULL_MEMBER).encode()}


def test_additions_at_the_same_time_all_follow_what_was_there(cli, tmp_path):
    file = tmp_path / "mine.jsonl"
    before = b"\xef\xbb\xbf# mine\r\n" + json.dumps(NULL_MEMBER).encode()
    file.write_bytes(before)
    with ThreadPoolExecutor(6) as pool:
        list(
            pool.map(
                lambda n: cli("vectors", "add", "pi-cbor", "--value", n, "--out", file), range(6)
            )
        )
    assert file.read_bytes().startswith(before + b"\r\n")
    assert "7 cases: 0 wrong" in cli("vectors", "verify", file).stdout


@pytest.mark.parametrize(
    ("change", "status", "message"),
    [
        ({"value": {}}, 1, 'the vector expects {}, but the reference gives {"a":null}'),
        ({"hex": "f7"}, 1, "pi.cbor.simple"),
        ({"op": "encode", "hex": "a1780161f6"}, 1, "the reference gives a16161f6"),
        ({"id": "pi/cbor/decode/tag/1"}, 1, "built-in suite"),
        ({"hex": "c100", "verdict": "reject", "value": None}, 0, "its rules lack pi.cbor.no-tags"),
        ({"verdict": "maybe"}, 2, "verdict"),
    ],
)
def test_verify_names_the_line_and_the_cause(cli, tmp_path, change, status, message):
    vector = {key: value for key, value in (NULL_MEMBER | change).items() if value is not None}
    (tmp_path / "mine.jsonl").write_text("\n" + json.dumps(vector))
    done = cli("vectors", "verify", tmp_path, status=status)
    assert "mine.jsonl:2: " in done.stdout + done.stderr
    assert message in done.stdout + done.stderr


def test_verify_plays_scripts_on_the_reference(cli, tmp_path):
    (tmp_path / "mine.script").write_text(
        "role pi-server\ncase mine/hello\nwhy It is wrong.\nrules pi.server.hello\n"
        '> {"type":"hello","version":8}\n< {"type":"hello","version":9,...}\n'
    )
    assert "wrong: mine/hello" in cli("vectors", "verify", tmp_path, status=1).stdout


def test_the_built_in_pi_vectors_name_the_rule_that_the_reference_does(cli, root):
    assert "0 wrong, 0 warnings" in cli("vectors", "verify", root / "vectors/pi/codec").stdout


def test_a_messy_file_exports_like_a_clean_one(cli, tmp_path):
    clean = json.dumps(NULL_MEMBER)
    messy = "\ufeff\r\n  " + clean.replace("a16161f6", " A1 61 61 F6 ") + " \t\r\n\r\n"
    for name, text in (("clean", clean), ("messy", messy)):
        file = tmp_path / f"{name}.jsonl"
        file.write_bytes(text.encode())
        cli("vectors", "verify", file)
        cli("vectors", "export", "mine/*", "--vectors", file, "--out", tmp_path / name)
    assert contents(tmp_path / "messy") == contents(tmp_path / "clean")
