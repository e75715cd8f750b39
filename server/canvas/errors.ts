import { UserError } from '../system/user-error.ts';

const MESSAGES = {
  reconnect: 'Canvas no longer accepts this connection. Reconnect Canvas to go on.',
  key: "Canvas does not accept Kith's API key. Ask your Canvas admin to check its id and secret, and that it is on.",
  scope:
    "Kith's API key lacks a scope. Ask your Canvas admin to add Kith's scopes to the key, then reconnect Canvas.",
  forbidden: 'The connected Canvas account is not allowed to do this in the course.',
  sections:
    'The connected Canvas account does not teach the whole course. A teacher or TA who sees every section must connect instead.',
  missing: 'Canvas could not find what Kith asked for. It may have been deleted.',
  rejected: 'Canvas rejected the request.',
  throttled: 'Canvas is limiting requests at the moment. Try again in a few minutes.',
  unreachable: 'Kith could not reach Canvas.',
  unavailable: 'Canvas did not answer properly. It may be busy or down.',
  moved:
    'Canvas redirected Kith to another address. Ask your admin to check the Canvas address registered in Kith.',
  'too-large': 'Canvas sent more than Kith can take in.',
  unexpected: 'Canvas sent a reply that Kith does not understand.',
};

export type CanvasErrorKind = keyof typeof MESSAGES;

/** Its message is fit for a page and a log: it holds no token, name or post text. */
export class CanvasError extends UserError {
  override name = 'CanvasError';
  readonly kind: CanvasErrorKind;
  readonly detail: string | undefined;

  constructor(kind: CanvasErrorKind, detail?: string) {
    super(detail ? `${MESSAGES[kind]} (${detail})` : MESSAGES[kind]);
    this.kind = kind;
    this.detail = detail;
  }
}

export function isCanvasError(error: unknown, ...kinds: CanvasErrorKind[]): error is CanvasError {
  return error instanceof CanvasError && kinds.includes(error.kind);
}

/** Null when it could not be read, for any reason but one that ends the whole connection. */
export async function unlessUnread<T>(reading: Promise<T>): Promise<T | null> {
  try {
    return await reading;
  } catch (error) {
    if (error instanceof CanvasError && !isCanvasError(error, 'reconnect', 'key')) return null;
    throw error;
  }
}

/** Canvas will go on answering so until someone changes something. */
export const REFUSALS: CanvasErrorKind[] = ['scope', 'forbidden', 'missing'];

/** Null when the key or the role may not read it, or it is gone. Any other failure is thrown. */
export async function unlessRefused<T>(reading: Promise<T>): Promise<T | null> {
  try {
    return await reading;
  } catch (error) {
    if (isCanvasError(error, ...REFUSALS)) return null;
    throw error;
  }
}
