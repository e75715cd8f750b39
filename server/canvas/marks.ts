import { hash } from 'node:crypto';

/** A short digest of what Canvas said, by which the next sync tells whether it has changed. */
export type Mark = string;

export function markOf(...parts: unknown[]): Mark {
  const json = JSON.stringify(parts, (_key, value: unknown) =>
    value instanceof Set ? [...(value as Set<unknown>)] : value,
  );
  return markOfContent(json);
}

export function markOfContent(content: string | Buffer): Mark {
  return hash('sha256', content, 'base64url').slice(0, 12);
}
