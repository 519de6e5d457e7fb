//! Speaks Wireproof's adapter protocol for candidate.rs. It needs no changes.

mod candidate;

use candidate::{CAPABILITIES, DECODERS, ENCODERS, NAME, OPERATIONS, STREAM_DECODERS};
use serde_json::{json, Value as Json};
use std::collections::HashMap;

#[derive(Clone, Debug)]
pub enum Value {
    Null,
    Bool(bool),
    Integer(i64),
    Float(f64),
    Text(String),
    Bytes(Vec<u8>),
    Array(Vec<Value>),
    Map(Vec<(String, Value)>),
}

pub trait StreamDecoder {
    /// Gives the items that the chunk completes.
    fn push(&mut self, chunk: &[u8]) -> Outcome<Vec<Value>>;
    fn end(&mut self) -> Outcome<()>;
}

pub type Limits = HashMap<String, usize>;
pub type Outcome<T> = Result<T, Box<dyn std::error::Error>>;
pub type Decoder = fn(&[u8], &Limits) -> Outcome<Value>;
pub type Encoder = fn(&Value, &Limits) -> Outcome<Vec<u8>>;
pub type NewStreamDecoder = fn(&Limits) -> Box<dyn StreamDecoder>;
pub type Operation = fn(&Json) -> Json;

/// Deep and huge values travel through the library's own CBOR codec.
const NOT_CARRIED: &str =
    "with every limit at its highest, pi-cbor refused a value that it must carry";

/// Writes one line, from any thread. Nothing else may print to standard output.
pub fn send(fields: &Json) {
    println!("{fields}");
}

fn find<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
    table.iter().find(|row| row.0 == name).map(|row| row.1)
}

fn highest_limits() -> Limits {
    let limits =
        json!({"maxDepth": 512, "maxContainerLength": u32::MAX, "maxByteLength": u32::MAX});
    serde_json::from_value(limits).unwrap()
}

fn from_hex(digits: &Json) -> Vec<u8> {
    hex::decode(digits.as_str().unwrap()).unwrap()
}

fn from_notation(notation: &Json) -> Value {
    let entry = |pair: &Json| (pair[0].as_str().unwrap().into(), from_notation(&pair[1]));
    match notation {
        Json::Null => Value::Null,
        Json::Bool(flag) => Value::Bool(*flag),
        Json::Number(number) => Value::Integer(number.as_i64().unwrap()),
        Json::String(text) => Value::Text(text.clone()),
        Json::Array(items) => Value::Array(items.iter().map(from_notation).collect()),
        Json::Object(tagged) => {
            let (tag, content) = tagged.iter().next().unwrap();
            match tag.as_str() {
                "$float" => Value::Float(f64::from_be_bytes(from_hex(content).try_into().unwrap())),
                "$bytes" => Value::Bytes(from_hex(content)),
                "$map" => Value::Map(content.as_array().unwrap().iter().map(entry).collect()),
                _ => find(DECODERS, "pi-cbor").unwrap()(&from_hex(content), &highest_limits())
                    .expect(NOT_CARRIED),
            }
        }
    }
}

fn to_notation(value: &Value) -> Json {
    match value {
        Value::Null => Json::Null,
        Value::Bool(flag) => json!(flag),
        Value::Integer(number) => json!(number),
        Value::Float(number) => json!({"$float": hex::encode(number.to_be_bytes())}),
        Value::Text(text) => json!(text),
        Value::Bytes(bytes) => json!({"$bytes": hex::encode(bytes)}),
        Value::Array(items) => items.iter().map(to_notation).collect(),
        Value::Map(entries) => {
            let pair = |(key, member): &(String, Value)| json!([key, to_notation(member)]);
            json!({"$map": entries.iter().map(pair).collect::<Json>()})
        }
    }
}

fn write_value(value: &Value, request: &Json) -> Json {
    if request["cborValues"] != true {
        return to_notation(value);
    }
    let encode = find(ENCODERS, "pi-cbor").unwrap();
    json!({"$cbor": hex::encode(encode(value, &highest_limits()).expect(NOT_CARRIED))})
}

fn reply_with(key: &str, outcome: Outcome<Json>) -> Json {
    outcome.map_or_else(
        |error| json!({"error": error.to_string()}),
        |result| json!({key: result}),
    )
}

fn decode_stream(mut decoder: Box<dyn StreamDecoder>, request: &Json) -> Json {
    let write = |items: Vec<Value>| {
        items
            .iter()
            .map(|item| write_value(item, request))
            .collect()
    };
    let feed = |step: &Json| match step {
        Json::Null => reply_with("items", decoder.end().map(|()| json!([]))),
        chunk => reply_with("items", decoder.push(&from_hex(chunk)).map(write)),
    };
    json!({"steps": request["steps"].as_array().unwrap().iter().map(feed).collect::<Json>()})
}

fn capabilities() -> Vec<String> {
    let mut offered: Vec<String> = OPERATIONS.iter().map(|row| row.0.into()).collect();
    offered.extend(DECODERS.iter().map(|row| format!("{}.decode", row.0)));
    offered.extend(
        STREAM_DECODERS
            .iter()
            .map(|row| format!("{}.decode", row.0)),
    );
    offered.extend(ENCODERS.iter().map(|row| format!("{}.encode", row.0)));
    offered.extend(CAPABILITIES.iter().map(|name| name.to_string()));
    if find(DECODERS, "pi-cbor").is_some() && find(ENCODERS, "pi-cbor").is_some() {
        offered.push("cbor-values".into());
    }
    offered
}

fn answer(request: &Json) -> Json {
    let operation = request["op"].as_str().unwrap();
    if let Some(perform) = find(OPERATIONS, operation) {
        return perform(request);
    }
    let Some((layer, verb)) = operation.split_once('.') else {
        return json!({"protocol": 1, "name": NAME, "capabilities": capabilities()});
    };
    let limits = serde_json::from_value(request["limits"].clone()).unwrap();
    if verb == "encode" {
        let bytes = find(ENCODERS, layer).unwrap()(&from_notation(&request["value"]), &limits);
        reply_with("hex", bytes.map(|bytes| hex::encode(bytes).into()))
    } else if let Some(new_decoder) = find(STREAM_DECODERS, layer) {
        decode_stream(new_decoder(&limits), request)
    } else {
        let value = find(DECODERS, layer).unwrap()(&from_hex(&request["hex"]), &limits);
        reply_with("value", value.map(|value| write_value(&value, request)))
    }
}

fn main() {
    if capabilities().is_empty() {
        eprintln!(
            "Next: fill in a call marked TODO in src/candidate.rs, build, and run this again."
        );
        std::process::exit(1);
    }
    for line in std::io::stdin().lines() {
        let request: Json = serde_json::from_str(&line.unwrap()).unwrap();
        let mut reply = std::panic::catch_unwind(|| answer(&request)).unwrap_or_else(
            |cause| json!({"crash": cause.downcast_ref().unwrap_or(&"a panic".to_string())}),
        );
        reply["id"] = request["id"].clone();
        send(&reply);
    }
}
