export { selectInPlace } from "./select";
