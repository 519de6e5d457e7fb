"""An exported set is enough to test a codec: the reader here uses no Wireproof code."""

import json
import struct

import pytest
from jsonschema import Draft202012Validator


def plain(value):
    match value:
        case {"$map": entries}:
            return {key: plain(member) for key, member in entries}
        case {"$bytes": digits}:
            return bytes.fromhex(digits)
        case {"$float": bits}:
            return struct.unpack(">d", bytes.fromhex(bits))[0]
    return [plain(element) for element in value] if isinstance(value, list) else value


def failures(path, decode):
    """The ids of the decode vectors that `decode` gets wrong."""
    for vector in json.loads(path.read_bytes())["vectors"]:
        if vector["op"] == "decode" and vector["verdict"] != "either":
            try:
                right = [decode(bytes.fromhex(vector["hex"]))] == [plain(vector.get("value", ...))]
            except ValueError:
                right = vector["verdict"] == "reject"
            if not right:
                yield vector["id"]


def strict_host_frame(wire):
    """A small decoder of a mux host's frames, to have something to test."""
    frame = json.loads(wire.decode(), parse_constant=int)
    match frame:
        case {"type": "end", "streamId": str(stream), **rest} if stream and not rest:
            return frame
        case {"type": "item", "streamId": str(stream), **rest} if stream and set(rest) <= {"value"}:
            return frame
        case {"type": "error", "streamId": str(stream), "error": error, **rest} if stream:
            kinds = isinstance(error, dict) and {key: type(part) for key, part in error.items()}
            if not rest and kinds == {"code": str, "message": str, "details": dict}:
                return frame
    raise ValueError("not a host's frame")


@pytest.fixture(scope="module")
def exported(cli, tmp_path_factory):
    mine, out = tmp_path_factory.mktemp("mine"), tmp_path_factory.mktemp("exported")
    cli("vectors", "generate", "--seed", 4, "--count", 900, "--out", mine)
    globs = ["generated/*", "pi/cbor/*/depth/*", "pi/cbor/*/keys/*", "pi/frame/decode/terminal/*"]
    cli("vectors", "export", *globs, "--vectors", mine, "--out", out)
    return out


def test_a_right_decoder_passes(exported):
    assert list(failures(exported / "mux-host.json", strict_host_frame)) == []


def test_a_lax_decoder_fails(exported):
    assert len(list(failures(exported / "mux-host.json", json.loads))) > 10


def test_every_file_follows_the_schema(exported):
    schema = Draft202012Validator(json.loads((exported / "schema.json").read_bytes()))
    files = [path for path in exported.glob("*.json") if path.suffixes == [".json"]]
    assert len(files) == 7
    for path in files:
        if path.name != "schema.json":
            schema.validate(json.loads(path.read_bytes()))


def test_recipes_are_expanded_and_deep_values_kept_apart(exported):
    lines = (exported / "pi-cbor.deep.json").read_text().splitlines()
    (line,) = [line for line in lines if "decode/depth/default/arrays/scalar/at" in line]
    vector = json.loads(line.rstrip(","))
    assert vector["hex"] == "81" * 64 + "00"
    assert json.dumps(vector["value"]) == "[" * 64 + "0" + "]" * 64
    assert vector["limits"] == {"maxDepth": 64, "maxContainerLength": 10**6, "maxByteLength": 2**24}
    assert "[" * 20 not in (exported / "pi-cbor.json").read_text()


def test_large_vectors_are_written_only_on_request(cli, tmp_path):
    globs = ["pi/cbor/decode/default-limit/array/over", "pi/cbor/decode/tag/1"]
    assert "Left out 1 large vector" in cli("vectors", "export", *globs, "--out", tmp_path).stdout
    assert not (tmp_path / "pi-cbor.large.json").exists()
    cli("vectors", "export", *globs, "--large", "--out", tmp_path)
    (vector,) = json.loads((tmp_path / "pi-cbor.large.json").read_bytes())["vectors"]
    assert vector["hex"] == "9a000f4241" + "00" * 1_000_001


def test_export_overwrites_nothing(cli, tmp_path):
    (tmp_path / "schema.json").write_text("mine")
    assert "schema.json" in cli("vectors", "export", "pi/frame", "--out", tmp_path, status=2).stderr
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"schema.json": "mine"}
