//! The calls into your library. What is left out here is skipped, so start with one line.
//!
//! Convert between `Value` and your library's own type. An `Err` is a refusal, and a panic is a
//! crash. `limits` holds only the limits that differ from their defaults.

use crate::{Decoder, Encoder, NewStreamDecoder, Operation};

// TODO: add your library to Cargo.toml, and name it for the reports.
pub const NAME: &str = "my-library";

// TODO: decoders of the layers pi-cbor, mux-client and mux-host.
pub const DECODERS: &[(&str, Decoder)] = &[
    // ("pi-cbor", |data, limits| Ok(from_mine(mylib::decode(data)?))),
];

// TODO: new decoders of the layers pi-frame, pi-client and pi-server: see `StreamDecoder`.
pub const STREAM_DECODERS: &[(&str, NewStreamDecoder)] = &[
    // ("pi-frame", |limits| Box::new(mylib::FrameDecoder::new())),
];

// TODO: encoders of any of those layers.
pub const ENCODERS: &[(&str, Encoder)] = &[
    // ("pi-cbor", |value, limits| Ok(mylib::encode(&to_mine(value))?)),
];

// TODO: the limits that you pass on to the library: maxDepth, maxContainerLength, maxByteLength
// and maxFrameLength.
pub const CAPABILITIES: &[&str] = &[];

// Later: the operations of a role, such as "pi-server.start" and "pi-server.stop". Each takes the
// request and returns the reply's fields. `send` reports an event.
pub const OPERATIONS: &[(&str, Operation)] = &[];
