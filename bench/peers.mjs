// Times the peers that run in Node, when the benchmark asks over the adapter protocol.
import { createInterface } from "node:readline";
import * as pi from "@earendil-works/pi-protocol";
import { Decoder, Encoder } from "cbor-x";

const decoder = new Decoder({ useRecords: false });
const encoder = new Encoder({ useRecords: false });

/** @typedef {(payload: Buffer) => () => unknown} Preparation Gives the work to time for one payload. */

/** @type {Record<string, Preparation>} */
const PEERS = {
  "cbor-x decode": (payload) => () => decoder.decode(payload),
  "cbor-x encode": (payload) => encoder.encode.bind(encoder, pi.decodeCbor(payload)),
  "upstream decode": (payload) => () => pi.parseClientMessage(pi.decodeCbor(payload)),
  "upstream encode": (payload) => pi.encodeClientMessage.bind(null, pi.parseClientMessage(pi.decodeCbor(payload))),
  // Decoding the UTF-8 is left out, in the peer's favour.
  "JSON.parse decode": (payload) => JSON.parse.bind(null, payload.toString()),
};

/** @type {(() => unknown)[][]} */
const jobs = [];

function cpuSeconds() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1e6;
}

/** @type {Record<string, (request: any) => object>} */
const operations = {
  hello: () => ({ protocol: 1, name: "peers", capabilities: [] }),
  prepare: ({ peer, work, payloads }) => {
    const prepare = PEERS[`${peer} ${work}`];
    return { job: jobs.push(payloads.map((/** @type {string} */ hex) => prepare(Buffer.from(hex, "hex")))) - 1 };
  },
  measure: ({ job, seconds }) => {
    const start = cpuSeconds();
    let passes = 0;
    for (; cpuSeconds() - start < seconds; passes++) for (const work of jobs[job]) work();
    return { rate: passes / (cpuSeconds() - start) };
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const request = JSON.parse(line);
  console.log(JSON.stringify({ id: request.id, ...operations[request.op](request) }));
}
