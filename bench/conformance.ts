// Runs the MCP conformance scenarios that fit a stateless server with tools and resources of its own:
//   node bench/conformance.ts PATH_TO_THE_CONFORMANCE_EXECUTABLE
// The suite cannot sign in, so it talks to the built server through a proxy that adds an access token.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer, request } from "node:http";
import { principalsByHandle } from "../src/access/principals.ts";
import { operatorToken } from "../src/doors/mcp/oauth/operator-token.ts";
import { acmeServer } from "./server.ts";

const SCENARIOS = ["server-initialize", "ping", "tools-list", "resources-list", "dns-rebinding-protection"];

const proxy = createServer().listen(0, "127.0.0.1");
await once(proxy, "listening");
const EARSHOT_URL = `http://127.0.0.1:${proxy.address().port}`;
const cleanUps = [() => proxy.close()];
try {
  const { ctx, url } = await acmeServer({ engine: "sqlite" }, undefined, { EARSHOT_URL }, cleanUps);
  const token = await operatorToken(ctx, (await principalsByHandle(ctx, ["founder"])).get("founder").id);
  proxy.on("request", (asked, answer) => {
    const options = { method: asked.method, headers: { ...asked.headers, authorization: `Bearer ${token}` } };
    asked.pipe(
      request(url + asked.url, options, (reply) => reply.pipe(answer.writeHead(reply.statusCode, reply.headers))),
    );
  });
  for (const scenario of SCENARIOS) {
    const run = spawn(process.argv[2], ["server", "--url", `${EARSHOT_URL}/mcp`, "--scenario", scenario], {
      stdio: "inherit",
    });
    const [code] = await once(run, "exit");
    if (code !== 0) process.exitCode = 1;
  }
} finally {
  for (const cleanUp of cleanUps.reverse()) await cleanUp();
}
