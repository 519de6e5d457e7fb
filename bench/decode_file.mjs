// Decodes a file of client messages with upstream, and prints nothing.
import { readFileSync } from "node:fs";
import { ClientMessageDecoder } from "@earendil-works/pi-protocol";

new ClientMessageDecoder().push(readFileSync(process.argv[2]));
