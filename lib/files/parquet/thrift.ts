// The parts of parquet.thrift that the reader uses. hyparquet decodes Thrift into fields that are named by number.

import { deserializeTCompactProtocol } from 'hyparquet/src/thrift.js';

export const enum Physical {
  Boolean,
  Int32,
  Int64,
  Int96,
  Float,
  Double,
  ByteArray,
  FixedByteArray,
}

export const enum Repetition {
  Required,
  Optional,
  Repeated,
}

export const enum Encoding {
  Plain = 0,
  PlainDictionary = 2,
  Runs = 3,
  DeltaIntegers = 5,
  DeltaLengths = 6,
  DeltaTexts = 7,
  RunsDictionary = 8,
  ByteStreamSplit = 9,
  Alp = 10,
}

export const enum PageType {
  Data = 0,
  Index = 1,
  Dictionary = 2,
  DataV2 = 3,
}

/** A struct whose fields have these types, by their numbers. */
export type Struct<Fields> = { readonly [Id in keyof Fields as `field_${Id & number}`]: Fields[Id] };

/** A struct with one field, whose number tells its meaning. */
export type Union = Readonly<Record<string, Readonly<Record<string, unknown>>>>;

/** A struct that the addon may have left as bytes. */
export type Wrapped<Fields> = Fields | Uint8Array;

export type SchemaElement = Struct<{
  1?: Physical;
  2?: number;
  3?: Repetition;
  4: Uint8Array;
  5?: number;
  6?: number;
  7?: number;
  10?: Union;
}>;

/** native/kernels/footer_structs.h drops all other fields. */
type ColumnMetaData = Struct<{ 1: Physical; 4: number; 5: bigint; 6: bigint; 7: bigint; 9: bigint; 11?: bigint }>;
export type ColumnChunk = Struct<{ 1?: Uint8Array; 3?: ColumnMetaData; 8?: object }>;
export type KeyValue = Struct<{ 1: Uint8Array; 2?: Uint8Array }>;
export type FileMetaData = Struct<{
  2: Wrapped<SchemaElement>[];
  3: bigint;
  4: Struct<{ 1: Wrapped<ColumnChunk>[]; 3: bigint }>[];
  5?: KeyValue[];
}>;

export type PageHeader = Struct<{
  1: PageType;
  2: number;
  3: number;
  4?: number;
  5?: Struct<{ 1: number; 2: Encoding; 3: Encoding; 4: Encoding }>;
  7?: Struct<{ 1: number; 2: Encoding }>;
  8?: Struct<{ 1: number; 4: Encoding; 5: number; 6: number; 7?: boolean }>;
}>;

/** Bytes and a place in them, as hyparquet takes them. */
export function readerOf({ buffer, byteOffset, length }: Uint8Array): { view: DataView; offset: number } {
  return { view: new DataView(buffer, byteOffset, length), offset: 0 };
}

export interface Decoded<Fields> {
  readonly struct: Fields;
  /** The bytes that it took. */
  readonly size: number;
}

/** The struct that some bytes start with. */
export function decodeStruct<Fields>(bytes: Uint8Array): Decoded<Fields> {
  const reader = readerOf(bytes);
  return { struct: deserializeTCompactProtocol(reader) as Fields, size: reader.offset };
}

export function unwrapped<Fields>(struct: Wrapped<Fields>): Fields {
  return struct instanceof Uint8Array ? decodeStruct<Fields>(struct).struct : struct;
}

export function checkCount(value: number | bigint | undefined, most: number, what: string): number {
  const count = Number(value);
  if (Number.isInteger(count) && count >= 0 && count <= most) return count;
  throw new Error(`${what} is ${value ?? 'missing'}`);
}
