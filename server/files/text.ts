import { isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { UserError } from '../system/user-error.ts';

export const MOST_MEGABYTES = 250;
/** Workbooks and archives have a zero byte this early. A later one is a stray in someone's text. */
const SIGNATURE_LENGTH = 32;

const READ_FAILURES: Record<string, string> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder',
  EACCES: 'permission is denied',
  Z_DATA_ERROR: 'it is damaged, or not packed with gzip',
  Z_BUF_ERROR: 'it is cut short',
};

export type Warn = (message: string) => void;

export interface TextOptions {
  encoding?: string;
  /** Told what was odd in a file, and how it was read. */
  warn?: Warn;
}

/** A text file's content in whatever encoding it was saved, with each line ending in \n or \r\n. */
export async function readText(path: string, options: TextOptions = {}): Promise<string> {
  const bytes = await readBytes(path, MOST_MEGABYTES * 1e6 + 1);
  if (bytes.length <= MOST_MEGABYTES * 1e6) return textOf(path, bytes, options);
  throw new UserError(`${path} is over ${MOST_MEGABYTES} MB, the most that Kith reads.`);
}

export async function textOf(path: string, bytes: Buffer, options: TextOptions): Promise<string> {
  const isPlain = options.encoding === undefined && isUtf8(bytes);
  const text = isPlain ? new TextDecoder().decode(bytes) : await decode(path, bytes, options);
  if (text.slice(0, SIGNATURE_LENGTH).includes('\0')) {
    throw new UserError(
      `${path} is not plain text. If it is a workbook, save it as "CSV UTF-8". If it is compressed, unpack it. Otherwise name its encoding, like --encoding utf-16le.`,
    );
  }
  // Rewriting every \r\n would cost a quarter of the reading, and trimming cells removes the \r.
  return text.replace(/\r(?!\r?\n)/g, '\n');
}

async function decode(
  path: string,
  bytes: Buffer,
  { encoding, warn }: TextOptions,
): Promise<string> {
  const { default: iconv } = await import('iconv-lite');
  const name = encoding ?? (await import('chardet')).detect(bytes) ?? 'unknown';
  const advice = 'like --encoding windows-1252 or --encoding utf-8';
  const refusal = `Cannot read ${path} in the encoding "${name}". Name another, ${advice}.`;
  if (!iconv.encodingExists(name)) throw new UserError(refusal);
  if (encoding === undefined && !/^UTF-(16|32)/.test(name)) {
    warn?.(
      `${path} is not valid UTF-8, and was read as ${name}. If accents look wrong, name its encoding, ${advice}.`,
    );
  }
  return iconv.decode(bytes, name);
}

/** A file's bytes, unpacked if its name ends in .gz, as Canvas Data's do. */
export async function* streamOf(path: string, highWaterMark: number): AsyncGenerator<Buffer> {
  const file = createReadStream(path, { highWaterMark });
  try {
    yield* /\.gz$/i.test(path) ? pipeline(file, createGunzip(), () => undefined) : file;
  } catch (error) {
    const { code = '', message } = error as NodeJS.ErrnoException;
    throw new UserError(`Cannot read ${path}: ${READ_FAILURES[code] ?? message}.`);
  }
}

/** Reads as a stream, since a pipe does not tell its size beforehand. */
export async function readBytes(path: string, most: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of streamOf(path, Math.min(most, 1 << 22))) {
    chunks.push(chunk);
    if ((length += chunk.length) >= most) break;
  }
  return Buffer.concat(chunks, Math.min(length, most));
}
