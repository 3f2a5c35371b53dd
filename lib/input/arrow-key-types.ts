// What keys need of Arrow's shapes, beyond what values do.

import type { NumberArray } from '../kernels/source.js';
import type { ArrowData, ArrowShape, ArrowType } from './arrow.js';

export const enum KeyTypeId {
  Date = 8,
  Time = 9,
  Timestamp = 10,
  Duration = 18,
  Utf8View = 24,
}

export interface KeyType extends ArrowType {
  readonly unit?: number;
  readonly indices?: ArrowType;
  readonly dictionary?: KeyType;
}

export interface KeyData extends ArrowData {
  readonly valueOffsets?: NumberArray;
  readonly variadicBuffers?: readonly Uint8Array[];
  readonly dictionary?: KeyVector;
}

export interface KeyVector extends ArrowShape<KeyData> {
  readonly type: KeyType;
}
