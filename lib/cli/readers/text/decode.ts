import { StringDecoder } from 'node:string_decoder';
import { describe } from '../../../errors.js';
import { Failure } from '../../failure.js';
import { headOf, type Source } from '../source.js';

export interface TextPiece {
  readonly text: string;
  readonly bytesRead: number;
}

/** What to add to a message about text that holds bytes which the decoder could not read. */
export function encodingAdvice(text: string): string | undefined {
  if (!text.includes('\ufffd')) return undefined;
  return ' The file is not UTF-8: name its encoding, as in --encoding windows-1252.';
}

/** The encoding that a byte-order mark names, or UTF-8. */
export function encodingOf(head: Buffer): string {
  return { fffe: 'utf-16le', feff: 'utf-16be' }[head.toString('hex', 0, 2)] ?? 'utf-8';
}

function decoderOf(encoding: string): Pick<StringDecoder, 'write' | 'end'> {
  // It is several times as fast as TextDecoder on a stream.
  if (encoding === 'utf-8') return new StringDecoder();
  const decoder = new TextDecoder(encoding);
  return { write: (bytes) => decoder.decode(bytes as Buffer, { stream: true }), end: () => decoder.decode() };
}

function standardName(encoding: string): string {
  try {
    return new TextDecoder(encoding).encoding;
  } catch {
    throw new Failure(`--encoding ${describe(encoding)} is not a known encoding.`);
  }
}

/** Gives a function that reads the source's text from the start. */
export async function textOf(source: Source, encoding?: string): Promise<() => AsyncIterable<TextPiece>> {
  const name = encoding === undefined ? encodingOf(await headOf(source, 2)) : standardName(encoding);
  return async function* () {
    const decoder = decoderOf(name);
    let isAtStart = true;
    let bytesRead = 0;
    for await (const bytes of source.pieces()) {
      const decoded = decoder.write(bytes);
      const text = isAtStart ? decoded.replace(/^\ufeff/, '') : decoded;
      isAtStart &&= decoded === '';
      if (text.includes('\0')) {
        throw new Failure(
          'The file holds NUL bytes, so it is damaged or is not CSV, Parquet or Arrow. ' +
            'For UTF-16 text with no byte-order mark, pass --encoding utf-16.',
        );
      }
      bytesRead += bytes.length;
      yield { text, bytesRead };
    }
    if (name.startsWith('utf-16') && bytesRead % 2 === 1)
      throw new Failure('This UTF-16 file is truncated: it ends in mid-character.');
    yield { text: decoder.end(), bytesRead };
  };
}
