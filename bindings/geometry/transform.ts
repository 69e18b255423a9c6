// What the rigid, similarity and affine models share.
import { lengthOf } from "../stats/vectors.js";
import type { KernelModule } from "../wasm/instance.js";
import { builtIn } from "./built-in.js";
import type { Homography } from "./homography.js";
import { KernelGeometry, type ShapeKernels } from "./kernel-geometry.js";
import type { BuiltInModel } from "./model.js";

export interface Transform {
  /** 3 × 3 for points of a plane and 4 × 4 for those of space, row-major. It takes columns: M · p. */
  readonly matrix: [...Homography["matrix"], ...number[]];
}

const axesOf = (matrix: readonly number[]): number => (matrix.length === 9 ? 2 : 3);

function residual({ matrix }: Transform, p: Float64Array): number {
  const axes = axesOf(matrix);
  const misses: number[] = [];
  for (let r = 0, at = 0; r < axes; r++, at += axes + 1) {
    let image = matrix[at + axes];
    for (let c = 0; c < axes; c++) image += matrix[at + c] * p[c];
    misses.push(image - p[axes + r]);
  }
  return lengthOf(misses);
}

/** A model that maps each row's first point onto its second, with distances in the second set. */
export function transformModel<Name extends string>(
  name: Name,
  title: string,
  kernels: KernelModule<ShapeKernels>,
  pairsNeeded: (axes: number) => number,
): BuiltInModel<Transform, Name> {
  return builtIn<Transform, Name>({
    name,
    columns: 4,
    otherColumns: 6,
    layout: "x1, y1, x2, y2, or each point with a z",
    command: {
      title,
      axes: [
        ["x1", "y1", "z1", "x2", "y2", "z2"],
        ["x1", "y1", "x2", "y2"],
      ],
    },
    scattersWidely: true,
    rows: "matches",
    directions: (cols) => cols / 2,
    minimalSize: (cols) => pairsNeeded(cols / 2),
    geometry: (setting) =>
      new KernelGeometry(setting, kernels, {
        minimalSize: pairsNeeded(setting.cols / 2),
        size: setting.cols === 4 ? 9 : 16,
        hasMixedUnits: true,
      }),
    toParams: (values) => ({ matrix: [...values] as Transform["matrix"] }),
    fromParams: ({ matrix }) => matrix,
    residual,
    embed: ({ matrix }) => matrix.slice(0, -1 - axesOf(matrix)),
  });
}
