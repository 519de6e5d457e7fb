// The calls into your library. What is left out here is skipped, so start with one line.
//
// A value is null, a boolean, number, string or Uint8Array, or an array or plain object of values.
// `limits` holds only the limits that differ from their defaults.

export type Limits = Record<string, number>;
export type StreamDecoder = { push(chunk: Uint8Array): unknown[]; end(): void };
export type Fields = Record<string, any>;
export type Operation = (request: Fields, emit: (event: Fields) => void) => Fields | Promise<Fields>;

// TODO: import your library, and name it for the reports.
export const name = "my-library";

// TODO: the errors with which it refuses input. Any other counts as a crash.
export const refusals: Function[] = [];

// TODO: decoders of the layers pi-cbor, mux-client and mux-host.
export const decoders: Record<string, (data: Uint8Array, limits: Limits) => unknown> = {
  // "pi-cbor": (data, limits) => mylib.decodeCbor(data, limits),
};

// TODO: new decoders of the layers pi-frame, pi-client and pi-server.
export const streamDecoders: Record<string, (limits: Limits) => StreamDecoder> = {
  // "pi-frame": (limits) => new mylib.FrameDecoder(limits),
};

// TODO: encoders of any of those layers.
export const encoders: Record<string, (value: any, limits: Limits) => Uint8Array> = {
  // "pi-cbor": (value, limits) => mylib.encodeCbor(value, limits),
};

// TODO: the limits that you pass on to the library: maxDepth, maxContainerLength, maxByteLength
// and maxFrameLength.
export const capabilities: string[] = [];

// Later: the operations of a role, such as "pi-server.start" and "pi-server.stop". Each takes the
// request and a function that sends an event, and returns the reply's fields.
export const operations: Record<string, Operation> = {};
