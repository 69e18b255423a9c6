// The threshold's slider and field, which always agree.
import { byId } from "./dom.js";

/** The slider runs up to this many times the automatic threshold. */
const SLIDER_REACH = 4;
const DIGITS = 3;

const [slider, field] = ["slider", "threshold"].map(byId<HTMLInputElement>);
/** A run that ends meanwhile must not overwrite what the user has not yet entered. */
let isTyping = false;

/** Shows the automatic threshold, and steps both controls by its last digit. */
export function showAutomatic(threshold: number, highestScore?: number): void {
  const [digits, exponent] = threshold.toExponential(DIGITS - 1).split("e");
  const value = String(Number(`${digits}e${exponent}`));
  const step = String(Number(`1e${Number(exponent) + 1 - DIGITS}`));
  const max = String(highestScore ?? (SLIDER_REACH * Number(value) || 1));
  Object.assign(slider, { step, min: step, max, value });
  if (!isTyping) Object.assign(field, { step, value });
}

/** `choose` gets undefined when the user asks for the automatic one. */
export function onThreshold(choose: (threshold?: number) => void): void {
  slider.oninput = () => {
    field.value = slider.value;
    choose(field.valueAsNumber);
  };
  field.oninput = () => (isTyping = true);
  field.onblur = () => (isTyping = false);
  field.onchange = () => {
    isTyping = false;
    slider.value = field.value;
    choose(field.valueAsNumber > 0 ? field.valueAsNumber : undefined);
  };
  byId("automatic").onclick = () => choose();
}
