// Has the workers fit five lines, each with one bad reading.
import { FitClient } from "./client.js";

const client = new FitClient();
const X = Array.from({ length: 50 }, (_, i) => i);
const fits = await Promise.all(
  [1, 2, 3, 4, 5].map((slope) => client.fit({ X, y: X.map((x) => (x === 7 ? 999 : slope * x)) })),
);
for (const { model, outliers } of fits) {
  console.log(`slope ${model.coefficients[0].toFixed(2)}, outliers ${outliers}`);
}
await client.close();
