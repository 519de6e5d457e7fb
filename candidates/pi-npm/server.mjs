// The pi-server role: upstream's Unix server with the fixture behind it.
import { createUnixServer } from "@earendil-works/pi-server/unix";
import { Fixture } from "./fixture.mjs";

// Upstream's default is four frames, which a burst of answers passes when the frame limit is small.
const MAX_PENDING_BYTES = 64 * 1024 * 1024;

/** @type {{ server: import("@earendil-works/pi-server").Server, fixture: Fixture } | undefined} */
let running;

export const operations = {
  /** @param {{ url: string, serverId: string, limits: Record<string, number> }} request */
  async "pi-server.start"({ url, serverId, limits }) {
    const fixture = new Fixture();
    const path = url.slice("unix:".length);
    const server = createUnixServer(fixture, { path, serverId, maxPendingBytes: MAX_PENDING_BYTES, ...limits });
    running = { server, fixture };
    await server.start();
    return {};
  },

  async "pi-server.stop"() {
    const closed = running?.server.close();
    running?.fixture.stop();
    running = undefined;
    await closed;
    return {};
  },
};
