// Fits the forest that the Worker serves, on made-up payments. Put your own rows here.
import { writeFileSync } from "node:fs";
import { isolationForest, selectColumns, serialize } from "inlier";

const payments = Array.from({ length: 2000 }, (_, i) => ({
  amount: 60 + 25 * (Math.sin(i) + Math.sin(i * Math.SQRT2)),
  hour: 14 + 3 * (Math.sin(i * Math.E) + Math.sin(i * Math.LN2)),
  items: 1 + (i % 5),
}));
const forest = isolationForest(selectColumns(payments, ["amount", "hour", "items"]));
writeFileSync(new URL("forest.bin", import.meta.url), serialize(forest));
