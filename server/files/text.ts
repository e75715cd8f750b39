import { isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import { UserError } from '../system/user-error.ts';

const MAX_MEGABYTES = 500;
const MAX_BYTES = MAX_MEGABYTES * 1e6;
/** Workbooks and archives have a zero byte this early. A later one is a stray in someone's text. */
const SIGNATURE_LENGTH = 32;
const SAMPLE_BYTES = 100_000;

const READ_FAILURES: Record<string, string> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder',
  EACCES: 'permission is denied',
};

/** A text file's content in whatever encoding it was saved, with each line ending in \n or \r\n. */
export async function readText(path: string): Promise<string> {
  const bytes = await readBytes(path);
  const text = isUtf8(bytes) ? new TextDecoder().decode(bytes) : await decodeLegacy(bytes);
  if (text.slice(0, SIGNATURE_LENGTH).includes('\0')) {
    throw new UserError(`${path} is not plain text. If it is a workbook, save it as "CSV UTF-8".`);
  }
  // Rewriting every \r\n would cost a quarter of the reading, and trimming cells removes the \r.
  return text.replace(/\r(?!\r?\n)/g, '\n');
}

async function decodeLegacy(bytes: Buffer): Promise<string> {
  const [{ analyse }, { default: iconv }] = await Promise.all([
    import('chardet'),
    import('iconv-lite'),
  ]);
  // Guessing is slow, and only the text near the first byte outside ASCII can tell.
  const start = Math.max(0, bytes.findIndex((byte) => byte > 127) - SAMPLE_BYTES / 4);
  const guess = analyse(bytes.subarray(start, start + SAMPLE_BYTES)).find(({ name }) =>
    iconv.encodingExists(name),
  );
  return iconv.decode(bytes, guess?.name ?? 'windows-1252');
}

/** Reads as a stream, since a pipe does not tell its size beforehand. */
async function readBytes(path: string): Promise<Buffer> {
  const chunks: Buffer[] = [];
  try {
    for await (const chunk of createReadStream(path, { end: MAX_BYTES, highWaterMark: 1 << 22 })) {
      chunks.push(chunk as Buffer);
    }
  } catch (error) {
    const { code = '', message } = error as NodeJS.ErrnoException;
    throw new UserError(`Cannot read ${path}: ${READ_FAILURES[code] ?? message}.`);
  }
  const bytes = Buffer.concat(chunks);
  if (bytes.length <= MAX_BYTES) return bytes;
  throw new UserError(`${path} is over ${MAX_MEGABYTES} MB, the most that Kith reads from a file.`);
}
