import { expect, it } from 'vitest';
import { onEveryBackend } from '../../support/backends.mjs';
import { seededRandom } from '../../support/random.mjs';
import { load } from '../../support/samebits.mjs';
import { fixture, open } from './support.mjs';

const { wrapStructsKernel } = load('./dist/kernels/native/pages.js');
const { MALFORMED } = load('./dist/kernels/interface/pages.js');
const { decodeStruct, unwrapped } = load('./dist/files/parquet/thrift.js');
const { memoryBytes } = load('./dist/files/bytes.js');
const { openParquet } = load('./dist/files/parquet/parquet-table.js');
const { routing } = load('./dist/kernels/backend.js');

const ROUNDS = 100 * Number(process.env.SAMEBITS_TEST_EFFORT ?? 1);
const NAMES = ['plain', 'rich', 'duckdb', 'polars', 'pooled-pages'];
const USED_METADATA = [1, 4, 5, 6, 7, 9, 11];

function footerOf(name) {
  const file = Uint8Array.from(fixture(`writers/${name}.parquet`));
  const end = file.length - 8;
  return file.slice(end - Buffer.from(file).readUInt32LE(end), end);
}

function wrap(footer, room = 2 * footer.length) {
  const to = new Uint8Array(room);
  const size = wrapStructsKernel(Infinity)(footer, to);
  return size === MALFORMED ? undefined : to.subarray(0, size);
}

/** The library's reading as text, with the structs that are bytes decoded too, and only the metadata that is used. */
function contentsOf(footer) {
  const metadata = decodeStruct(footer).struct;
  const unwrap = (list) => (Array.isArray(list) ? list.map(tryDecoding) : list);
  metadata.field_2 = unwrap(metadata.field_2);
  for (const group of Array.isArray(metadata.field_4) ? metadata.field_4 : []) {
    if (group.field_1) group.field_1 = unwrap(group.field_1);
    for (const chunk of Array.isArray(group.field_1) ? group.field_1 : []) {
      if (chunk.field_3?.constructor === Object)
        chunk.field_3 = USED_METADATA.map((id) => chunk.field_3[`field_${id}`]);
    }
  }
  return JSON.stringify(metadata, (_, value) =>
    typeof value === 'bigint' || value instanceof Uint8Array ? String(value) : value,
  );
}

function tryDecoding(struct) {
  try {
    return unwrapped(struct);
  } catch {
    return struct;
  }
}

onEveryBackend("the structs of Parquet's footer", () => {
  it.each(NAMES)('of %s are wrapped by the addon, if there is room', (name) => {
    const footer = footerOf(name);
    const wrapped = wrap(footer);
    expect(wrapped !== undefined).toBe(routing.isNative);
    if (wrapped === undefined) return;
    const { field_2: schema, field_4: groups } = decodeStruct(wrapped).struct;
    const structs = [...schema, ...groups.flatMap((group) => group.field_1)];
    expect(structs.every((struct) => struct instanceof Uint8Array)).toBe(true);
    expect(contentsOf(wrapped)).toBe(contentsOf(footer));
    expect(unwrapped(structs.at(-1)).field_3.field_3).toBeUndefined();
    expect(wrap(footer, wrapped.length)).toEqual(wrapped);
    expect(wrap(footer, wrapped.length - 1)).toBeUndefined();
    expect(wrap(footer.subarray(0, -1))).toBeUndefined();
  });

  it('with seeded damage are declined, or mean to the library what they did', () => {
    const original = footerOf('pooled-pages');
    const random = seededRandom(14);
    let wrappings = 0;
    for (let round = 0; round < ROUNDS; round++) {
      const footer = original.slice();
      footer[random.integer(0, footer.length - 1)] = random.integer(0, 255);
      const wrapped = wrap(footer);
      if (wrapped === undefined) continue;
      wrappings++;
      expect(contentsOf(wrapped), `round ${round}`).toBe(contentsOf(footer));
    }
    expect(wrappings > 0).toBe(routing.isNative);
  });

  it('are declined where structs nest without end', () => {
    const STRUCT_FIELD = 0x1c;
    expect(wrap(new Uint8Array(1 << 20).fill(STRUCT_FIELD))).toBeUndefined();
  });
});

it("a file does not take its sibling's schema if a single byte differs", async () => {
  const original = fixture('writers/plain.parquet');
  const renamed = Buffer.from(original.toString('latin1').replaceAll('dense', 'tense'), 'latin1');
  const sibling = await open('.parquet', original);
  const tables = await Promise.all([original, renamed].map((bytes) => openParquet(memoryBytes(bytes), sibling)));
  expect(tables.map(({ columns }) => columns[1].name)).toEqual(['dense', 'tense']);
  expect(tables[0].columns === sibling.columns).toBe(routing.isNative);
});
