import { asDouble } from './rows.mjs';

export const runningSum = (terms, round = asDouble) => terms.reduce((total, x) => round(total + x), 0);

export const runningProduct = (terms, round = asDouble) => terms.reduce((total, x) => round(total * x), 1);

export function compensatedSum(terms) {
  let total = 0;
  let correction = 0;
  for (const x of terms) {
    const corrected = x - correction;
    const next = total + corrected;
    const error = next - total - corrected;
    if (Number.isFinite(error)) correction = error;
    total = next;
  }
  return total;
}
