import type { Settings } from "./messages.js";

export interface Sample extends Settings {
  title: string;
  /** From vega-datasets, but for the lines, which serve.ts makes. */
  file: string;
}

export const LINES_FILE = "lines.csv";

export const SAMPLES: Sample[] = [
  { title: "US airports", file: "airports.csv", method: "table" },
  {
    title: "Daily trading in the S&P 500",
    file: "sp500-2000.csv",
    method: "contextual",
    columns: ["volume"],
  },
  {
    title: "Weather in Seattle",
    file: "seattle-weather.csv",
    method: "lof",
    columns: ["temp_max", "wind"],
  },
  {
    title: "Health and income",
    file: "gapminder-health-income.csv",
    method: "mad",
    columns: ["income"],
  },
  {
    title: "Jobs in the US",
    file: "us-employment.csv",
    method: "ransac",
    columns: ["private_service_providing"],
    target: "construction",
  },
  { title: "Lines in clutter", file: LINES_FILE, method: "line" },
];
