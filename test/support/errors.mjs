import { expect } from 'vitest';

/** Asserts that `call` throws a `Class` that has one of our codes and whose message holds each string or pattern. */
export function expectError(call, Class, ...words) {
  let error;
  try {
    call();
  } catch (thrown) {
    error = thrown;
  }
  expect(error, `the error of ${call}`).toBeInstanceOf(Class);
  expect(error.code, `the code of "${error.message}"`).toMatch(/^ERR_SAMEBITS_/);
  for (const word of words) expect(error.message).toMatch(word);
}
