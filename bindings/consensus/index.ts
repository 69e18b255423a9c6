export type { Search, SearchOptions } from "./options.js";
