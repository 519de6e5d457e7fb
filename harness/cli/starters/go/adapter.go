// Speaks Wireproof's adapter protocol for candidate.go. It needs no changes.
package main

import (
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"reflect"
	"sync"
)

// Fields is a request, a reply or an event.
type Fields = map[string]any

// Limits holds the limits that differ from their defaults.
type Limits map[string]any

// Get gives the named limit, or else your library's own default.
func (limits Limits) Get(name string, standard int) int {
	if limit, ok := limits[name].(json.Number); ok {
		return int(must(limit.Int64()))
	}
	return standard
}

// StreamDecoder is made by Stream.
type StreamDecoder struct {
	push func(chunk []byte) ([]any, error)
	end  func() error
}

// Stream wraps a decoder's two methods: push gives the items that a chunk completes.
func Stream[Item any](push func(chunk []byte) ([]Item, error), end func() error) StreamDecoder {
	return StreamDecoder{end: end, push: func(chunk []byte) (values []any, err error) {
		items, err := push(chunk)
		for _, item := range items {
			values = append(values, item)
		}
		return values, err
	}}
}

var (
	highestLimits = Limits{
		"maxDepth":           json.Number("512"),
		"maxContainerLength": json.Number("4294967295"),
		"maxByteLength":      json.Number("4294967295"),
	}
	replies = json.NewEncoder(os.Stdout)
	sending sync.Mutex
)

// Send writes one line, from any goroutine.
func Send(fields Fields) {
	sending.Lock()
	defer sending.Unlock()
	must(0, replies.Encode(fields))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Deep and huge values travel through the library's own CBOR codec.
func carried[T any](value T, err error) T {
	if err != nil {
		panic("with every limit at its highest, pi-cbor refused a value that it must carry: " + err.Error())
	}
	return value
}

func fromHex(digits any) []byte { return must(hex.DecodeString(digits.(string))) }

func limitsOf(request Fields) Limits { return request["limits"].(Fields) }

func fromNotation(notation any) any {
	switch notation := notation.(type) {
	case json.Number:
		return must(notation.Int64())
	case []any:
		for i, element := range notation {
			notation[i] = fromNotation(element)
		}
	case Fields:
		switch {
		case notation["$float"] != nil:
			return math.Float64frombits(binary.BigEndian.Uint64(fromHex(notation["$float"])))
		case notation["$bytes"] != nil:
			return fromHex(notation["$bytes"])
		case notation["$cbor"] != nil:
			return carried(decoders["pi-cbor"](fromHex(notation["$cbor"]), highestLimits))
		}
		members := map[string]any{}
		for _, entry := range notation["$map"].([]any) {
			members[entry.([]any)[0].(string)] = fromNotation(entry.([]any)[1])
		}
		return members
	}
	return notation
}

func toNotation(value any) any {
	parts := []any{}
	switch reflected := reflect.ValueOf(value); {
	case value == nil, reflected.Kind() == reflect.Bool, reflected.Kind() == reflect.String,
		reflected.CanInt(), reflected.CanUint():
		return value
	case reflected.CanFloat():
		return Fields{"$float": fmt.Sprintf("%016x", math.Float64bits(reflected.Float()))}
	case reflected.Kind() == reflect.Map:
		for entry := reflected.MapRange(); entry.Next(); {
			parts = append(parts, []any{fmt.Sprint(entry.Key()), toNotation(entry.Value().Interface())})
		}
		return Fields{"$map": parts}
	case reflected.Kind() != reflect.Slice:
		return fmt.Sprintf("<%T>", value)
	case reflected.Type().Elem().Kind() == reflect.Uint8:
		return Fields{"$bytes": hex.EncodeToString(reflected.Bytes())}
	default:
		for i := 0; i < reflected.Len(); i++ {
			parts = append(parts, toNotation(reflected.Index(i).Interface()))
		}
		return parts
	}
}

func writeValue(value any, request Fields) any {
	if request["cborValues"] == true {
		return Fields{"$cbor": hex.EncodeToString(carried(encoders["pi-cbor"](value, highestLimits)))}
	}
	return toNotation(value)
}

func decodeStream(decoder StreamDecoder, request Fields) Fields {
	steps := []Fields{}
	for _, step := range request["steps"].([]any) {
		var items []any
		var err error
		if step == nil {
			err = decoder.end()
		} else {
			chunk := fromHex(step)
			items, err = decoder.push(chunk)
			for i := range chunk { // shows whether the items share the caller's memory
				chunk[i] = 0xa5
			}
		}
		steps = append(steps, Fields{"items": append([]any{}, items...)})
		if err != nil {
			steps[len(steps)-1]["error"] = err.Error()
		}
	}
	for _, step := range steps {
		for i, item := range step["items"].([]any) {
			step["items"].([]any)[i] = writeValue(item, request)
		}
	}
	return Fields{"steps": steps}
}

func addCodecOperations() {
	for layer := range decoders {
		decode := decoders[layer]
		operations[layer+".decode"] = func(request Fields) Fields {
			value, err := decode(fromHex(request["hex"]), limitsOf(request))
			if err != nil {
				return Fields{"error": err.Error()}
			}
			return Fields{"value": writeValue(value, request)}
		}
	}
	for layer := range streamDecoders {
		newDecoder := streamDecoders[layer]
		operations[layer+".decode"] = func(request Fields) Fields {
			return decodeStream(newDecoder(limitsOf(request)), request)
		}
	}
	for layer := range encoders {
		encode := encoders[layer]
		operations[layer+".encode"] = func(request Fields) Fields {
			data, err := encode(fromNotation(request["value"]), limitsOf(request))
			if err != nil {
				return Fields{"error": err.Error()}
			}
			return Fields{"hex": hex.EncodeToString(data)}
		}
	}
}

func hello(Fields) Fields {
	offered := append([]string{}, capabilities...)
	for operation := range operations {
		offered = append(offered, operation)
	}
	if decoders["pi-cbor"] != nil && encoders["pi-cbor"] != nil {
		offered = append(offered, "cbor-values")
	}
	return Fields{"protocol": 1, "name": name, "capabilities": offered}
}

func answer(request Fields) {
	defer func() {
		if cause := recover(); cause != nil {
			Send(Fields{"id": request["id"], "crash": fmt.Sprint(cause)})
		}
	}()
	reply := Fields{"id": request["id"]}
	for key, field := range operations[request["op"].(string)](request) {
		reply[key] = field
	}
	Send(reply)
}

func main() {
	os.Stdout = os.Stderr // so that nothing the library prints can pass for a reply
	addCodecOperations()
	if len(operations) == 0 {
		fmt.Println("Next: fill in a call marked TODO in candidate.go, build, and run this again.")
		os.Exit(1)
	}
	operations["hello"] = hello
	requests := json.NewDecoder(os.Stdin)
	requests.UseNumber()
	for {
		var request Fields
		err := requests.Decode(&request)
		if err == io.EOF {
			return
		}
		answer(must(request, err))
	}
}
