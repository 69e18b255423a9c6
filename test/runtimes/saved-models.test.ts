import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, inject, test } from "vitest";
import { serialize } from "../../bindings/index.js";
import { FITS, probesFor } from "../persistence/models.js";
import { startWorker } from "./support/workerd.js";

// Each model is bundled as a file, as Wrangler does; the reply is the raw bytes of its scores.
const kinds = Object.keys(FITS);
const WORKER = `
  import { deserialize } from "inlier";
  ${kinds.map((kind) => `import ${kind} from "./${kind}.bin";`).join("\n")}
  const files = { ${kinds} };
  export default {
    async fetch(request) {
      const { kind, rows } = await request.json();
      const model = deserialize(files[kind], kind);
      return new Response((model.predict ?? model.score)(rows));
    },
  };`;

const models = Object.fromEntries(kinds.map((kind) => [kind, FITS[kind]()]));
let worker;

beforeAll(async () => {
  const project = inject("project");
  for (const kind of kinds) writeFileSync(join(project, `${kind}.bin`), serialize(models[kind]));
  writeFileSync(join(project, "saved.js"), WORKER);
  worker = await startWorker(join(project, "saved.js"));
});

afterAll(() => worker?.close());

test.each(kinds)("%s, saved on Node, gives the same bits in workerd", async (kind) => {
  const model = models[kind];
  const rows = probesFor(model);
  const reply = await fetch(worker.url, { method: "POST", body: JSON.stringify({ kind, rows }) });
  expect(new Float64Array(await reply.arrayBuffer())).toEqual((model.predict ?? model.score)(rows));
});
