// Loaded before the pi-npm adapter: appends the number of messages that its server decoded to a file.
import { appendFileSync } from "node:fs";
import { ClientMessageDecoder } from "../candidates/pi-npm/node_modules/@earendil-works/pi-protocol/dist/index.js";

let count = 0;
const { push } = ClientMessageDecoder.prototype;
ClientMessageDecoder.prototype.push = function (chunk) {
  const messages = push.call(this, chunk);
  count += messages.length;
  return messages;
};
process.on("exit", () => appendFileSync(String(process.env.MESSAGE_COUNTS), `${count}\n`));
