// The adapter protocol, spoken over the socket that the launcher passes as standard input.
import { Socket } from "node:net";
import { createInterface } from "node:readline";

const socket = new Socket({ fd: 0, readable: true, writable: true });

/** @param {object} line a reply or an event */
export function write(line) {
  socket.write(`${JSON.stringify(line)}\n`);
}

/**
 * Answers requests one at a time, and ends dsh once the launcher is gone.
 * @param {Record<string, (request: any) => object | void | Promise<object | void>>} operations
 */
export async function serve(operations) {
  try {
    for await (const line of createInterface({ input: socket })) {
      const request = JSON.parse(line);
      try {
        write({ id: request.id, ...(await operations[request.op](request)) });
      } catch (error) {
        write({ id: request.id, crash: error instanceof Error ? error.stack : String(error) });
      }
    }
  } finally {
    process.exit();
  }
}
