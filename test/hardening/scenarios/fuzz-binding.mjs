// Calls every kernel of the addon with damaged and random arguments. Every other call has guard bytes around its
// buffers. The rest have buffers of the exact size, around which AddressSanitizer watches.

import assert from 'node:assert/strict';
import { inspect } from 'node:util';
import { seededRandom } from '../../support/random.mjs';
import { samebits } from '../../support/samebits.mjs';
import { bytesOf, isAccepted, kernelNames, nativeBackends, recordCalls } from '../raw-calls.mjs';
import { receiveTask, report } from '../scenario.mjs';

const { seed, length, rounds, verbose } = receiveTask();
const random = seededRandom(seed);
const { pick, integer, chance } = random;

const GUARD = Buffer.alloc(128, 0xa5);
const POWERS = [7, 8, 13, 16, 29, 31, 32, 33, 52, 53, 61, 63, 64].map((exponent) => 2 ** exponent);
const ODD_NUMBERS = [NaN, Infinity, -Infinity, -0, 0.5, 1e300, 5e-324];
const NOT_BUFFERS = [undefined, null, 7, 7n, 'text', {}, [], [1, 2], () => {}, Symbol(), new ArrayBuffer(64)];

const extremeNumber = () => (chance(0.2) ? pick(ODD_NUMBERS) : pick([1, 1, -1]) * pick(POWERS) + integer(-1, 1));
const nearby = (word) => pick([word + integer(-9, 9), word * 2, word >> 1, -word, integer(0, 17), integer(0, length)]);
const anyIndex = (list) => integer(0, Math.max(list.length - 1, 0));

function changeBuffer({ buffers }, change) {
  const index = anyIndex(buffers);
  if (ArrayBuffer.isView(buffers[index])) buffers[index] = change(buffers[index]);
}

function withOddElements(view) {
  const copy = view.slice();
  const convert = copy.constructor.name.startsWith('Big')
    ? (number) => BigInt(number | 0) << BigInt(integer(0, 33))
    : Number;
  for (let left = integer(1, 8); left > 0; left--)
    copy[anyIndex(copy)] = convert(chance(0.5) ? extremeNumber() : integer(-2, 2 * length));
  return copy;
}

const MUTATIONS = [
  ({ words }) => words.splice(anyIndex(words), 1, extremeNumber()),
  ({ words }, at = anyIndex(words)) => words.splice(at, 1, nearby(words[at] ?? 0)),
  ({ words }) => words.splice(anyIndex(words), 1, integer(0, 4)),
  // The last numbers are the kernel's own.
  ({ words }) => words.splice(-integer(1, 8), 1, chance(0.3) ? extremeNumber() : nearby(words.at(-1) ?? 0)),
  ({ words }) => words.splice(anyIndex(words), 1),
  // A length appears in several places, and only passes if all agree.
  (raw) => {
    const old = pick(raw.words.filter((word) => word > 2 && word <= length));
    const replacement = nearby(old);
    raw.words = raw.words.map((word) => (word === old ? replacement : word));
  },
  (raw) => changeBuffer(raw, (view) => view.subarray(0, Math.max(0, view.length - pick([1, 2, 8, view.length >> 1])))),
  (raw) => changeBuffer(raw, (view) => view.subarray(0, 0)),
  (raw) => changeBuffer(raw, withOddElements),
  (raw) => changeBuffer(raw, (view) => random.integers(view.length, view.constructor)),
  (raw) => changeBuffer(raw, (view) => bytesOf(view.slice()).fill(pick([0, 0x7f, 0xff]))),
  (raw) => changeBuffer(raw, () => (chance(0.3) ? pick(NOT_BUFFERS) : pick(raw.buffers))),
];

const recorded = recordCalls(length);
const everyCall = [...recorded.values()].flat();

function mutatedCall(kernel) {
  // A kernel that no operation reached still gets the arguments of others.
  const valid = pick(recorded.has(kernel) && chance(0.95) ? recorded.get(kernel) : everyCall);
  const raw = { ...valid, kernel, words: [...valid.words], buffers: [...valid.buffers] };
  for (let left = pick([1, 1, 1, 2, 2, 3]); left > 0; left--) pick(MUTATIONS)(raw);
  return raw;
}

function randomCall(kernel) {
  const words = Array.from({ length: integer(0, 40) }, () => (chance(0.1) ? extremeNumber() : integer(-1, 3)));
  const buffers = Array.from({ length: integer(0, 6) }, () => random.integers(integer(0, 300), Uint8Array));
  return { kernel, origin: 'random', words, buffers };
}

/** Copies of the buffers, equal ones staying one, and the guards around them. */
function place(buffers, guardLength) {
  const guards = [];
  const copies = new Map();
  for (const view of new Set(buffers.filter(ArrayBuffer.isView))) {
    const misalignment = chance(0.01) ? 1 : 0;
    const memory = new Uint8Array(misalignment + view.byteLength + 2 * guardLength).subarray(misalignment);
    const end = guardLength + view.byteLength;
    memory.set(bytesOf(view), guardLength);
    copies.set(view, memory.subarray(guardLength, end));
    if (guardLength > 0) guards.push(memory.subarray(0, guardLength), memory.subarray(end));
  }
  for (const guard of guards) guard.set(GUARD);
  return { placed: buffers.map((view) => copies.get(view) ?? view), guards };
}

const accepted = {};
let refused = 0;
for (let round = 0; round < rounds; round++) {
  samebits.configure({ backend: pick(nativeBackends), threads: integer(1, 3) });
  for (const kernel of kernelNames) {
    const raw = chance(0.9) ? mutatedCall(kernel) : randomCall(kernel);
    const { placed, guards } = place(raw.buffers, round % 2 === 0 ? GUARD.length : 0);
    const describe = () => `round ${round}: ${inspect({ ...raw, ...samebits.info() }, { breakLength: Infinity })}`;
    if (verbose) console.error(describe());
    try {
      if (isAccepted({ ...raw, buffers: placed })) accepted[kernel] = (accepted[kernel] ?? 0) + 1;
      else refused++;
      assert(
        guards.every((guard) => GUARD.equals(guard)),
        'It wrote outside a buffer',
      );
    } catch (cause) {
      throw new Error(describe(), { cause });
    }
  }
}

report({
  unreached: kernelNames.filter((kernel) => !recorded.has(kernel)),
  neverAccepted: [...recorded.keys()].filter((kernel) => !accepted[kernel]),
  refused,
  peakMegabytes: process.resourceUsage().maxRSS / 1024,
});
