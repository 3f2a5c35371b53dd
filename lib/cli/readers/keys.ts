/** A group's key. Dates, decimals and integers past 2⁵³ are text. */
export type Key = string | number | boolean | null;

/** In nanoseconds. */
const MILLISECOND = 1_000_000n;

export function integerKey(value: bigint): Key {
  return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
}

export function dateKey(date: Date): Key {
  return timeKey(BigInt(date.getTime()), 3);
}

/** The time `ticks` × 10^−`places` seconds after 1970, with every digit that tells it from another. */
export function timeKey(ticks: bigint, places: number): Key {
  const nanoseconds = ticks * 10n ** BigInt(9 - places);
  const rest = ((nanoseconds % MILLISECOND) + MILLISECOND) % MILLISECOND;
  const text = new Date(Number((nanoseconds - rest) / MILLISECOND)).toISOString();
  if (rest === 0n) return text.replace('T00:00:00.000Z', '');
  return `${text.slice(0, -1)}${String(rest).padStart(6, '0').replace(/000$/, '')}Z`;
}
