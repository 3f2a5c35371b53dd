import { Failure, optional } from '../../failure.js';
import type { Source } from '../source.js';

/** What the decoder puts in place of bytes that it cannot read. */
export const UNREADABLE = '\ufffd';

const NAME_THE_ENCODING = 'name its encoding, as in --encoding windows-1252.';

export interface TextPiece {
  readonly text: string;
  readonly bytesRead: number;
}

/** What to add to a message about text that holds bytes which the decoder could not read. */
export function encodingAdvice(text: string): string | undefined {
  return text.includes(UNREADABLE) ? ` The file is not UTF-8: ${NAME_THE_ENCODING}` : undefined;
}

function loadDecoder() {
  return optional('encoding-sniffer', () => import('encoding-sniffer'));
}

export async function decodeWhole(bytes: Buffer): Promise<string> {
  return (await loadDecoder()).decodeBuffer(bytes, { transportLayerEncodingLabel: 'utf-8' });
}

/** The source's text from the start. A byte-order mark overrides `encoding`. */
export async function* textOf(source: Source, encoding = 'utf-8'): AsyncIterable<TextPiece> {
  const { DecodeStream } = await loadDecoder();
  const decoder = new DecodeStream({ transportLayerEncodingLabel: encoding });
  let bytesRead = 0;
  // Fed by hand, since a pipeline would read ahead, and lose those bytes when the caller stops early.
  for await (const bytes of source.pieces()) {
    bytesRead += bytes.length;
    decoder.write(bytes);
    yield { text: withoutNul(decoder.read() ?? ''), bytesRead };
  }
  const text = withoutNul((await decoder.end().toArray()).join(''));
  if (text.endsWith(UNREADABLE)) {
    throw new Failure(`The file ends in mid-character. If it is not truncated, ${NAME_THE_ENCODING}`);
  }
  yield { text, bytesRead };
}

function withoutNul(text: string): string {
  if (!text.includes('\0')) return text;
  throw new Failure(
    'The file holds NUL bytes, so it is damaged or is not CSV, Parquet or Arrow. ' +
      'For UTF-16 text with no byte-order mark, pass --encoding utf-16.',
  );
}
