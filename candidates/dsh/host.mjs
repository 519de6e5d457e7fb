// The dsh plugin behind the mux-host role. One host serves every case, each with a new Peer.
import { serve } from "./channel.mjs";
import { installFixture, resetGates } from "./fixture.mjs";

export const inject = ["typert", "connection", "webServer", "appReady", "loader"];

/** @param {any} ctx */
export function apply(ctx) {
  installFixture(ctx);
  let configured = "{}";

  /** @param {{streamInboxBytes?: number, heartbeatMs?: number}} limits */
  async function configure({ streamInboxBytes, heartbeatMs }) {
    const config = { streamInboxBytes, websocketHeartbeatIntervalMs: heartbeatMs };
    if (JSON.stringify(config) === configured) return;
    configured = JSON.stringify(config);
    ctx.loader.resolve("include:typert-gateway").fiber.update(config, true);
    await ctx.loader.await();
  }

  /** Logs in as a browser does, with the token that dsh prints. */
  async function fetchCookie() {
    const login = ctx.connection.authenticatedUrl(ctx.webServer.getOrigin());
    const response = await fetch(login, { redirect: "manual" });
    return response.headers.getSetCookie()[0].split(";")[0];
  }

  const disposePeer = () => ctx.connection.browserPeer.dispose();
  ctx.appReady.onReady(() =>
    serve({
      "mux-host.start": async ({ limits }) => {
        await configure(limits);
        ctx.connection.browserPeer = ctx.connection.createPeer({ principal: { kind: "owner" } });
        const url = `ws://127.0.0.1:${ctx.webServer.port}/api/remote.mux`;
        return { url, headers: { Cookie: await fetchCookie() } };
      },
      "mux-host.dispose-peer": disposePeer,
      "mux-host.stop": () => disposePeer().then(resetGates),
    }),
  );
}
