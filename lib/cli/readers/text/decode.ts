import { describe } from '../../../errors.js';
import { Failure, optional } from '../../failure.js';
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

/** Gives a function that reads the source's text from the start. */
export async function textOf(source: Source, encoding?: string): Promise<() => AsyncIterable<TextPiece>> {
  const { default: iconv } = await optional('iconv-lite', () => import('iconv-lite'));
  const name = encoding ?? encodingOf(await headOf(source, 2));
  if (!iconv.encodingExists(name)) throw new Failure(`--encoding ${describe(encoding)} is not a known encoding.`);
  return async function* () {
    const decoder = iconv.getDecoder(name);
    let bytesRead = 0;
    for await (const bytes of source.pieces()) {
      const text = decoder.write(bytes);
      if (text.includes('\0')) {
        throw new Failure(
          'The file holds NUL bytes, so it is damaged or is not CSV, Parquet or Arrow. ' +
            'For UTF-16 text with no byte-order mark, pass --encoding utf-16.',
        );
      }
      bytesRead += bytes.length;
      yield { text, bytesRead };
    }
    if (/^utf-?16/i.test(name) && bytesRead % 2 === 1)
      throw new Failure('This UTF-16 file is truncated: it ends in mid-character.');
    yield { text: decoder.end() ?? '', bytesRead };
  };
}
