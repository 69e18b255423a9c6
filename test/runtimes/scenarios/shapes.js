import { noise } from "./inputs.js";

export function shapes(inlier) {
  const { bell, uniform } = noise(4);
  const rows = (count, make) =>
    Array.from({ length: count }, (_, i) => make(i, uniform(), uniform()));
  const blur = () => 0.003 * bell();
  const lines = rows(400, (i, x, y) => [x, [y, 0.2 + 0.5 * x, 0.9 - 0.7 * x][i % 3] + blur()]);
  const arc = rows(200, (i, x, y) => [x, i % 3 ? Math.sqrt(1 - x * x) + blur() : y]);
  const planes = rows(6000, (i, x, y) => [x, y, [uniform(), 0.3 * x, 1 - 0.5 * y][i % 3] + blur()]);
  const matches = rows(200, (i, x, y) => {
    const w = 1 + 0.2 * x;
    return [x, y, i % 3 ? (x + 0.1 * y) / w + blur() : uniform(), y / w + blur()];
  });
  const threshold = 0.01;
  return [
    inlier.ransac(lines, inlier.regressionModel, { threshold }),
    inlier.ransac(arc, inlier.circleModel, { threshold }),
    inlier.ransac(matches, inlier.homographyModel, { threshold, seed: 7 }),
    inlier.ransac(arc, inlier.ellipseModel, { threshold }),
    inlier.ransac(matches, inlier.fundamentalModel, { threshold }),
    inlier.ransac(matches, inlier.similarityModel, { threshold: 0.1 }),
    inlier.ransac(lines, { ...inlier.lineModel }, { threshold }),
    inlier.multiRansac(planes, inlier.planeModel, { threshold }),
    ...["sequential", "mean-shift", "j-linkage"].map((method) =>
      inlier.multiRansac(lines, inlier.lineModel, { threshold, method }),
    ),
    inlier.meanShift(rows(150, (i) => [10 * (i % 3) + bell(), bell()])),
  ];
}
