export { qrBytes, qrBegin } from "./workspace";
export { qrAbsorb } from "./absorb";
export { qrSolve } from "./solve";
