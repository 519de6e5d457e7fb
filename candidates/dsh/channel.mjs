// The adapter protocol, spoken over the socket that the launcher passes as standard input.
import { Socket } from "node:net";

const socket = new Socket({ fd: 0, readable: true, writable: true });

/** @param {object} line a reply or an event */
export function write(line) {
  socket.write(`${JSON.stringify(line)}\n`);
}

/** Node's readline also breaks lines at U+2028, which JSON text may hold. */
async function* lines() {
  let unfinished = "";
  for await (const chunk of socket.setEncoding("utf8")) {
    const pieces = chunk.split("\n");
    pieces[0] = unfinished + pieces[0];
    unfinished = pieces.pop();
    yield* pieces;
  }
}

/**
 * Answers requests one at a time, and ends dsh once the launcher is gone.
 * @param {Record<string, (request: any) => object | void | Promise<object | void>>} operations
 */
export async function serve(operations) {
  socket.on("close", () => process.exit());
  for await (const line of lines()) {
    const request = JSON.parse(line);
    try {
      write({ id: request.id, ...(await operations[request.op](request)) });
    } catch (error) {
      write({ id: request.id, crash: error instanceof Error ? error.stack : String(error) });
    }
  }
}
