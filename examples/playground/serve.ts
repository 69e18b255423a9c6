// Builds the playground into a folder of static files, and serves it on loopback.
// The port is PORT, or else any free one.
import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";
import { build } from "esbuild";
import { datasetUrl, linesInClutter } from "../support.js";
import { LINES_FILE, SAMPLES } from "./samples.js";

const HOST = "127.0.0.1";
const FOLDER = "build/playground";
const TYPES: Record<string, string> = {
  ".html": "text/html",
  ".css": "text/css",
  ".js": "text/javascript",
  ".csv": "text/csv",
};

mkdirSync(FOLDER, { recursive: true });
for (const { file } of SAMPLES) {
  const path = join(FOLDER, file);
  if (file === LINES_FILE) writeFileSync(path, `x,y\n${linesInClutter().join("\n")}\n`);
  else copyFileSync(datasetUrl(file), path);
}

await build({
  entryPoints: ["index.html", "style.css", "page.ts", "worker.ts"].map((name) =>
    join("examples/playground", name),
  ),
  loader: { ".html": "copy" },
  outdir: FOLDER,
  bundle: true,
  minify: true,
  format: "esm",
});

const files = new Map(
  readdirSync(FOLDER).map((name) => [`/${name}`, readFileSync(join(FOLDER, name))]),
);
const server = createServer(({ url = "/" }, response) => {
  const path = url.split("?")[0].replace(/^\/$/, "/index.html");
  const type = TYPES[extname(path)] ?? "text/plain";
  response.writeHead(files.has(path) ? 200 : 404, { "content-type": type }).end(files.get(path));
});
server.listen(Number(process.env.PORT ?? 0), HOST, () => {
  console.log(`The playground is at http://${HOST}:${(server.address() as AddressInfo).port}/`);
});
