export { fitWorkBytes } from "../support/centre";
export { fit } from "./fit";
export { countWithin, residuals } from "./residuals";
export { skipSamples } from "./skip";
