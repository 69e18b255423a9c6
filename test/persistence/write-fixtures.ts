// Writes a file of each kind, and what it gives, for a new version of the format.
// Usage: tsx test/persistence/write-fixtures.ts v2. Existing files are never replaced.
import { mkdirSync, writeFileSync } from "node:fs";
import { serialize } from "../../bindings/index.js";
import { behaviourOf, FITS } from "./models.js";

const folder = `test/persistence/fixtures/${process.argv[2]}`;
mkdirSync(folder);
for (const [kind, fit] of Object.entries(FITS)) {
  const model = fit();
  writeFileSync(`${folder}/${kind}.bin`, serialize(model));
  writeFileSync(`${folder}/${kind}.json`, JSON.stringify(behaviourOf(model)));
}
