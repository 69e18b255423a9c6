import { once } from "node:events";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { delimiter, extname, join } from "node:path";
import { chromium } from "playwright-core";

/** The browser that CHROMIUM names, or else `chromium` on the PATH. */
export function findChromium() {
  const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
  return process.env.CHROMIUM ?? onPath.find(existsSync);
}

export function launchChromium() {
  const executablePath = findChromium();
  if (!executablePath) throw new Error("Install Chromium, or set CHROMIUM to a browser's path.");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** Serves a folder on loopback, with an empty page at the root. */
export async function serveFolder(folder, headers = {}) {
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, "http://localhost");
    const type = extname(pathname) === ".js" ? "text/javascript" : "text/html";
    const file = pathname === "/" ? "<!doctype html>" : readFile(join(folder, pathname));
    const body = await Promise.resolve(file).catch(() => undefined);
    response.writeHead(body ? 200 : 404, { "content-type": type, ...headers }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return { url: `http://127.0.0.1:${server.address().port}/`, close: () => server.close() };
}
