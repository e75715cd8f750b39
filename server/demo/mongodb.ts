import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { MongoBinary, MongoMemoryServer } from 'mongodb-memory-server-core';
import which from 'which';
import { UserError } from '../system/user-error.ts';
import { CACHE, condaBin } from './conda.ts';

const DOWNLOAD_VERSION = '8.0.23';

export interface MongoServer {
  /** Names no database of Kith's: callers make their own, and drop only those. */
  uri: string;
  stop(): Promise<void>;
}

/** `MONGODB_URI` if set, else a throwaway server on loopback. */
export async function startMongo(): Promise<MongoServer> {
  const given = process.env.MONGODB_URI;
  if (given) return { uri: given, stop: () => Promise.resolve() };
  const server = await MongoMemoryServer.create({
    binary: await findMongod(),
    instance: { launchTimeout: 60_000 },
  });
  return {
    uri: server.getUri(),
    async stop() {
      await server.stop();
    },
  };
}

/** The same server's address with another database. `URL` cannot parse a replica set's hosts. */
export function withDatabase(uri: string, database: string): string {
  return uri.replace(/^([^/]+\/\/[^/?]+)[^?]*/, `$1/${database}`);
}

/** mongod from PATH, else from conda-forge, else from MongoDB's own downloads. */
export async function findMongod(): Promise<{ systemBinary: string; version: string }> {
  const systemBinary = (await which('mongod', { nothrow: true })) ?? (await install());
  const { stdout } = await promisify(execFile)(systemBinary, ['--version']);
  return { systemBinary, version: /v(\d+\.\d+\.\d+)/.exec(stdout)?.[1] ?? DOWNLOAD_VERSION };
}

async function install(): Promise<string> {
  const bin = await condaBin('mongodb', ['mongodb=8.0']).catch(() => null);
  if (bin) return join(bin, 'mongod');
  try {
    return await MongoBinary.getPath({ version: DOWNLOAD_VERSION, downloadDir: CACHE });
  } catch (cause) {
    throw new UserError(
      'MongoDB is needed and could not be installed. Do one of these, then try again: set ' +
        'MONGODB_URI, put mongod on PATH, install micromamba, or allow downloads from mongodb.org.',
      { cause },
    );
  }
}
