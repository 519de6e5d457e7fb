// The dsh plugin behind `hello`, the frame layers and the mux-client role.
import { Context } from "@deepseek-ai/cordis";
import * as gatewayClient from "@deepseek-ai/dsh-api-gateway/client";
import * as frames from "@deepseek-ai/dsh-api-gateway/stream-protocol";
import TypertRegistry from "@deepseek-ai/dsh-typert-registry";
import WebSocket from "ws";
import { fromNotation, toNotation } from "./notation.mjs";
import { serve, write } from "./channel.mjs";
import { descriptor, parameter } from "./descriptors.mjs";

const CAPABILITIES = [
  ...["mux-client.decode", "mux-host.decode", "mux-client.start", "mux-host.start"],
  ...["uplink", "admission", "dispose-peer", "streamInboxBytes", "heartbeatMs"],
];

/** @typedef {{root: any, handles: Map<string, any>, report: (event: object) => void}} Client */
/** @type {Client} */
let client;

/** @param {(text: string) => unknown} parse */
function decoder(parse) {
  const utf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });
  return (/** @type {{hex: string}} */ { hex }) => {
    let frame;
    try {
      // On a socket it is the WebSocket library that refuses invalid UTF-8.
      frame = parse(utf8.decode(Buffer.from(hex, "hex")));
    } catch (error) {
      // The gateway takes any exception of its parser, a stack overflow too, as a refusal.
      return { error: String(error) };
    }
    return { value: toNotation(frame) };
  };
}

/** @param {{url: string}} request */
async function start({ url }) {
  const root = new Context();
  client = { root, handles: new Map(), report: write };
  new TypertRegistry(root);
  root.provide("connection", { rpc: {}, interactions: "none", openWebSocket: () => new WebSocket(url) });
  await root.plugin(gatewayClient);
  const descriptors = [descriptor("demo/feed", { parameters: [parameter("tag")] })];
  await root.get("remote").$mount({ package: "wireproof", descriptors });
}

/** @param {{stream: string}} request */
function read({ stream }) {
  const owner = client;
  void (async () => {
    try {
      for await (const item of owner.handles.get(stream)) {
        owner.report({ event: "item", stream, value: item === undefined ? item : toNotation(item) });
      }
      owner.report({ event: "end", stream });
    } catch (/** @type {any} */ error) {
      if (!gatewayClient.isRemoteFailure(error)) owner.report({ event: "lost", stream });
      else owner.report({ event: "error", stream, code: error.code, value: toNotation(error.details) });
    }
  })();
}

/** @param {{stream: string, value?: unknown}} request */
function send({ stream, value }) {
  const item = value === undefined ? value : fromNotation(value);
  try {
    client.handles.get(stream).send(item);
    client.report({ event: "send", stream, ok: true });
  } catch {
    client.report({ event: "send", stream, ok: false });
  }
}

export function apply() {
  void serve({
    hello: () => ({ protocol: 1, name: "dsh 0.2.1rc2", capabilities: CAPABILITIES }),
    "mux-client.decode": decoder(frames.parseRemoteStreamClientMessage),
    "mux-host.decode": decoder(frames.parseRemoteStreamServerMessage),
    "mux-client.start": start,
    "mux-client.open": ({ stream }) => {
      client.handles.set(stream, client.root.get("remote.demo").feed(stream));
    },
    "mux-client.read": read,
    "mux-client.send": send,
    "mux-client.end": ({ stream }) => client.handles.get(stream).end(),
    "mux-client.dispose": ({ stream }) => client.handles.get(stream).dispose(),
    "mux-client.stop": () => {
      client.report = () => {};
      void client.root.fiber.dispose();
    },
  });
}
