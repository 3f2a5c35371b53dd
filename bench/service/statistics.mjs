export const quantile = (values, share) => Float64Array.from(values).sort()[Math.floor(share * (values.length - 1))];

export const median = (values) => quantile(values, 0.5);
