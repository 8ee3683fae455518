import { readFileSync, rmSync } from "node:fs";
import { build } from "rolldown";

// Every start needs these, and one file loads several times faster than their hundreds. The rest load on first use.
const BUNDLED = [
  "@hono/node-server",
  "canonicalize",
  "commander",
  "croner",
  "hono",
  "kysely",
  "p-limit",
  "pino",
  "rate-limiter-flexible",
  "stemmer",
  "ws",
  "zod",
];
const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));
const external = Object.keys(dependencies).filter((name) => !BUNDLED.includes(name));

rmSync("dist/server", { recursive: true, force: true });
await build({
  input: { earshot: "src/earshot.ts", client: "src/client.ts", "file-worker": "src/workspace/files/worker/main.ts" },
  platform: "node",
  external: (id) =>
    [...external, "bufferutil", "utf-8-validate"].some((name) => id === name || id.startsWith(`${name}/`)),
  // V8 keeps a file's source, at two bytes a character if any one of them needs that.
  output: {
    dir: "dist",
    charset: "ascii",
    chunkFileNames: "server/[name].js",
    comments: { legal: true, jsdoc: false },
  },
});
