// The controls. Any change cancels the run in hand and starts another, from what the controls say.
import type { ReadOptions } from "../../bindings/cli/csv/layout.js";
import { ask, type Asking } from "./ask.js";
import { byId, element } from "./dom.js";
import type { Choices, Input, MethodChoice, Result, Settings } from "./messages.js";
import { draw } from "./plot.js";
import { inPageTerms, layOut } from "./report.js";
import { SAMPLES } from "./samples.js";
import { onThreshold, showAutomatic } from "./threshold.js";

const [sample, method, target, time] = ["sample", "method", "target", "time"].map(
  byId<HTMLSelectElement>,
);
const [file, logarithm, download] = ["file", "logarithm", "download"].map(byId<HTMLInputElement>);
const reading = [...byId("reading").querySelectorAll<HTMLInputElement>("input, select")];

const TASKS = {
  detect: "Find outliers",
  series: "Find incidents in a series",
  fit: "Fit a regression",
  shapes: "Find shapes",
};

let methods: MethodChoice[] = [];
let source: { id: number; name: string; read: () => Promise<Blob>; file?: Blob } | undefined;
/** What the user has picked. It outlasts a change of method, or a reading that fails. */
let picked: Omit<Settings, "method"> = {};
let shown: Result | undefined;
let drawnWidth = 0;
let run = new AbortController();

function readOptions(): ReadOptions {
  const given = reading.map(({ id, value }) => [id, value || undefined]);
  const { header, na, ...others } = Object.fromEntries(given);
  return { ...others, headerLine: header && Number(header), na: na && [na] };
}

const boxes = (): HTMLInputElement[] => [...byId("columns").querySelectorAll("input")];

function tick(names: string[]): void {
  for (const box of boxes()) box.checked = names.includes(box.value);
}

/** Leaves the controls alone if they are the same, as the user may be in the middle of using one. */
function offer(list: HTMLElement, key: unknown, items: () => HTMLElement[]): void {
  if (list.dataset.key !== JSON.stringify(key)) list.replaceChildren(...items());
  list.dataset.key = JSON.stringify(key);
}

/** Fills the controls with what the file offers, and says what they then ask for. */
function settle(choices: Choices, { name, task }: MethodChoice): Settings {
  const { targets, times, usual, usualTarget = targets.at(-1) ?? "" } = choices;
  byId("target-row").hidden = task !== "fit";
  byId("time-row").hidden = task !== "series";
  offer(target, targets, () => targets.map((one) => new Option(one, one)));
  offer(time, times, () => [
    new Option("From the file", ""),
    ...times.map((one) => new Option(one, one)),
  ]);
  target.value = targets.find((one) => one === picked.target) ?? usualTarget;
  time.value = times.find((one) => one === picked.time) ?? "";
  if (task === "fit" && !target.value)
    throw new Error("The file has no column of numbers to predict.");

  const offered = choices.columns.filter((one) => task !== "fit" || one !== target.value);
  const type = task === "series" ? "radio" : "checkbox";
  offer(byId("columns"), [type, offered], () =>
    offered.map((value) =>
      element("label", {}, element("input", { type, name: "columns", value }), value),
    ),
  );
  const kept = picked.columns?.filter((one) => offered.includes(one));
  const isLost = kept?.length === 0 && picked.columns?.length !== 0;
  const columns = isLost ? undefined : kept?.slice(0, type === "radio" ? 1 : undefined);
  tick(columns ?? usual);

  const predicted = logarithm.checked ? `log(${target.value})` : target.value;
  return {
    method: name,
    columns,
    target: task === "fit" ? predicted : undefined,
    time: time.value || undefined,
    threshold: picked.threshold,
  };
}

function showError({ message }: Error): void {
  byId("error").textContent = inPageTerms(message);
  const labels = [...byId("reading").querySelectorAll("[data-option]")];
  if (labels.some((label) => message.includes(`--${label.getAttribute("data-option")}`))) {
    byId<HTMLDetailsElement>("reading").open = true;
  }
}

function setBusy(isBusy: boolean): void {
  byId("result").ariaBusy = String(isBusy);
  byId("status").textContent = isBusy ? "Working…" : (source?.name ?? "");
  download.disabled = isBusy || !shown?.flagged;
}

/** Cancels whatever is running, and runs `work` in its place. */
async function start(work: (asking: Required<Asking>) => Promise<void>): Promise<void> {
  run.abort();
  const { signal } = (run = new AbortController());
  setBusy(true);
  byId("error").textContent = "";
  try {
    await work({ signal, onProgress: (text) => (byId("status").textContent = text) });
  } catch (error) {
    if (signal.aborted) return;
    shown = undefined;
    for (const id of ["plot", "report"]) byId(id).replaceChildren();
    showError(error as Error);
  }
  if (!signal.aborted) setBusy(false);
}

async function analyse(asking: Required<Asking>): Promise<void> {
  const mine = source;
  if (!mine) return;
  const chosen = methods[method.selectedIndex];
  mine.file ??= await mine.read();
  const input: Input = { id: mine.id, name: mine.name, file: mine.file, options: readOptions() };
  const settings = settle(await ask("choices", [input, chosen.name], asking), chosen);
  const result = await ask("analyse", [input, settings], asking);
  const picture = await draw(result.spec, (drawnWidth = byId("result").clientWidth));
  asking.signal.throwIfAborted();

  shown = result;
  if (!settings.columns) tick(result.used);
  if (settings.threshold === undefined) showAutomatic(result.threshold, chosen.highestScore);
  byId("plot").replaceChildren(...picture);
  byId("report").replaceChildren(...layOut(result.report));
}

/** A threshold means nothing once the method or the columns change, so it is kept only if given. */
function pick(changes: typeof picked = {}): void {
  picked = { ...picked, threshold: undefined, ...changes };
  void start(analyse);
}

/** A file that is chosen again keeps the user's choices. */
function open(name: string, read: () => Promise<Blob>, preset: typeof picked = {}): void {
  if (name !== source?.name) {
    picked = preset;
    logarithm.checked = false;
    for (const control of reading) control.value = "";
    for (const list of [byId("columns"), target, time]) offer(list, null, () => []);
  }
  source = { id: (source?.id ?? 0) + 1, name, read };
  void start(analyse);
}

async function fetchSample(name: string): Promise<Blob> {
  const response = await fetch(name).catch(() => undefined);
  const body = response?.ok && (await response.blob().catch(() => undefined));
  if (body) return body;
  throw new Error(`The sample ${name} failed to load. Check the connection, or choose another.`);
}

function openSample(): void {
  const { file: name, method: usual, columns, target } = SAMPLES[sample.selectedIndex];
  method.value = usual;
  open(name, () => fetchSample(name), { columns, target });
}

function openFile(chosen?: File): void {
  if (!chosen) return;
  sample.selectedIndex = -1;
  open(chosen.name, () => ask("copy", [chosen]));
  // Or choosing the same file again would be no change.
  file.value = "";
}

async function saveFlagged(asking: Asking): Promise<void> {
  const href = URL.createObjectURL(await ask("flaggedRows", [], asking));
  const name = source?.name.replace(/(\.\w+?)?(\.gz)?$/, "-flagged$1");
  element("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

async function redraw(): Promise<void> {
  const [mine, width] = [shown, byId("result").clientWidth];
  if (!mine || width === drawnWidth) return;
  const picture = await draw(mine.spec, (drawnWidth = width));
  if (mine === shown && width === drawnWidth) byId("plot").replaceChildren(...picture);
}

function listen(): void {
  sample.onchange = openSample;
  file.onchange = () => openFile(file.files?.[0]);
  document.addEventListener("drop", (event) => openFile(event.dataTransfer?.files[0]));
  for (const control of reading) control.onchange = () => pick({ threshold: picked.threshold });
  method.onchange = logarithm.onchange = () => pick();
  target.onchange = () => pick({ target: target.value });
  time.onchange = () => pick({ time: time.value });
  byId("columns").onchange = () =>
    pick({ columns: boxes().flatMap(({ checked, value }) => (checked ? value : [])) });
  onThreshold((threshold) => pick({ threshold }));
  download.onclick = () => start(saveFlagged);
  window.onresize = redraw;
}

document.ondragover =
  document.ondrop =
  byId("controls").onsubmit =
    (event: Event) => event.preventDefault();
sample.append(...SAMPLES.map(({ title }) => new Option(title)));
await start(async () => {
  methods = await ask("methods", []);
  for (const [task, label] of Object.entries(TASKS)) {
    const members = methods.filter((choice) => choice.task === task);
    method.append(
      element("optgroup", { label }, ...members.map(({ name, title }) => new Option(title, name))),
    );
  }
  listen();
  openSample();
});
