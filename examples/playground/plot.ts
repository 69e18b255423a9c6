// Draws a spec at the width of the page. Shrinking the finished picture would shrink its text.
import { parse, View } from "vega";
import { compile } from "vega-lite";
import type { Spec } from "../../bindings/plot/index.js";
import { element } from "./dom.js";

/** Below this, the legend goes under the plot. */
const NARROW = 640;
const LEAST_SIDE = 160;
const LEGEND_COLUMN = 130;

async function render(spec: Spec, scale: number, room: number): Promise<HTMLElement> {
  const [width, fullHeight] = [scale * Number(spec.width), Number(spec.height)];
  // A square plot has equal units on its axes.
  const height = spec.width === spec.height ? width : Math.max(scale, 0.7) * fullHeight;
  const { axis, legend } = spec.config ?? {};
  const below = { orient: "bottom", columns: Math.floor(room / LEGEND_COLUMN) } as const;
  const config = {
    ...spec.config,
    axis: { ...axis, titleLimit: Math.min(width, height), labelOverlap: true, labelSeparation: 6 },
    text: { limit: room / 3 },
    legend: { ...legend, ...(room < NARROW && { ...below, labelLimit: LEGEND_COLUMN - 20 }) },
  };
  const fitted = { ...spec, title: undefined, padding: 4, width, height, config };
  const container = element("div", {});
  const view = new View(parse(compile(fitted).spec), { renderer: "svg", container });
  await view.runAsync();
  view.finalize();
  return container;
}

/** The title and its notes are the page's own text, which wraps. */
export async function draw(spec: Spec, room: number): Promise<HTMLElement[]> {
  let picture = await render(spec, 1, room);
  const width = Number(spec.width);
  const excess = Number(picture.querySelector("svg")?.getAttribute("width")) - room;
  if (excess > 0) picture = await render(spec, Math.max(width - excess, LEAST_SIDE) / width, room);

  const { text, subtitle = [] } = spec.title as { text: string; subtitle?: string[] };
  const notes = subtitle.map((note) => element("p", {}, note));
  return [element("figcaption", {}, element("h2", {}, text), ...notes), picture];
}
