/** The integers from `first` to `last`, both included. */
export const range = (first, last) => Array.from({ length: last - first + 1 }, (_, i) => first + i);

/** Each length with its two neighbours. */
export const around = (...lengths) => lengths.flatMap((length) => [length - 1, length, length + 1]);
