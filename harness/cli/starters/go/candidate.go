// The calls into your library. What is left out here is skipped, so start with one line.
//
// A value is nil, a bool, int64, float64, string or []byte, or a []any or map[string]any of values.
// A result may also use other integer, slice and map types. A returned error is a refusal, and a
// panic is a crash.
package main

// TODO: import your library, and name it for the reports.
const name = "my-library"

// TODO: decoders of the layers pi-cbor, mux-client and mux-host.
var decoders = map[string]func(data []byte, limits Limits) (any, error){
	// "pi-cbor": func(data []byte, limits Limits) (any, error) {
	// 	return mylib.Decode(data, limits.Get("maxDepth", mylib.DefaultMaxDepth))
	// },
}

// TODO: new decoders of the layers pi-frame, pi-client and pi-server.
var streamDecoders = map[string]func(limits Limits) StreamDecoder{
	// "pi-frame": func(limits Limits) StreamDecoder {
	// 	decoder := mylib.NewFrameDecoder()
	// 	return Stream(decoder.Push, decoder.End)
	// },
}

// TODO: encoders of any of those layers.
var encoders = map[string]func(value any, limits Limits) ([]byte, error){
	// "pi-cbor": func(value any, limits Limits) ([]byte, error) { return mylib.Encode(value) },
}

// TODO: the limits that you pass on to the library: maxDepth, maxContainerLength, maxByteLength
// and maxFrameLength.
var capabilities = []string{}

// Later: the operations of a role, such as "pi-server.start" and "pi-server.stop". Each takes the
// request and returns the reply's fields. Send reports an event.
var operations = map[string]func(request Fields) Fields{}
