export { deserialize, serialize, type SavedKind, type SavedModels } from "./serialize.js";
