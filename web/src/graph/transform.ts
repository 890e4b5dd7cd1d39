/** Scales by `k`, and then moves by `x` and `y`. */
export interface Transform {
  k: number;
  x: number;
  y: number;
}

export const [FARTHEST, NEAREST] = [0.01, 4];

/** The pixels that stay free around a picture that is fitted to its pane. */
export const MARGIN = 3;
