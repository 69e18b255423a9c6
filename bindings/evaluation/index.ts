export { mae, r2, residuals, rmse } from "./metrics.js";
