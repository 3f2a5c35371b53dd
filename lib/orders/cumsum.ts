// How each order takes a running total of floats. Integers and decimals are totalled exactly in every order.

export interface CumsumRecipe {
  /** The two sweeps of `scan`, and not a chain. */
  readonly isTree?: boolean;
  /** What the chain starts from. With −0, the first output is the first input. */
  readonly initial?: number;
  /** On Float32 input, whether every step is rounded to Float32, or only each output. Otherwise neither is. */
  readonly single?: 'steps' | 'outputs';
  readonly nanIsNull?: boolean;
  /** Whether a skipped NaN's row gets the total so far, where the result has no bitmap to make it null. */
  readonly fillsSkipped?: boolean;
  readonly refusesBlocks?: boolean;
}

export const CUMSUM_RECIPES = {
  sequential: {},
  tree: { isTree: true },
  polars: { single: 'outputs', refusesBlocks: true },
  numpy: { initial: -0, single: 'steps', fillsSkipped: true, refusesBlocks: true },
  pandas: { initial: -0, single: 'steps', nanIsNull: true, refusesBlocks: true },
} as const satisfies Record<string, CumsumRecipe>;

/** The orders of `cumsum`. */
export type CumsumOrder = keyof typeof CUMSUM_RECIPES;
