// Every fit takes (data, stride, cols, rows, count, work, model) and returns false for degenerate
// rows. One that iterates may take `hasStart` too, which says that `model` holds a nearby model.
export { fitWorkBytes } from "./centre";
export { circleFit, sphereResiduals } from "./circle";
export { homographyFit } from "./homography";
export { homographyCount, homographyResiduals } from "./homography-residuals";
export { intersectSets, jaccardSimilarities, markMembers } from "./jaccard";
export { lineFit, lineResiduals } from "./line";
export { planeFit, planeResiduals } from "./plane";
export { listDistinct } from "./distinct";
