import { CanvasError, isCanvasError } from './errors.ts';

export interface Tokens {
  current(): string | Promise<string>;
  /** Gives a token other than the rejected one, or throws. */
  renew(rejectedToken: string): Promise<string>;
}

/** A renewal kills the token before it, so requests that are rejected together share one. */
export class SharedToken {
  readonly #tokens: Tokens;
  #latest: string | null = null;
  #rejected: string | null = null;
  #next: Promise<string> | null = null;

  constructor(tokens: Tokens) {
    this.#tokens = tokens;
  }

  get(): Promise<string> {
    return (this.#next ??= this.#obtain().catch((error: unknown) => {
      this.#next = null;
      // Whatever became of the renewal, the request that needs it has not been sent.
      throw isCanvasError(error, 'unavailable') ? new CanvasError('unreachable', 'token') : error;
    }));
  }

  /** Has the next `get` renew the token, unless that has been done since. */
  reject(token: string): void {
    if (token !== this.#latest) return;
    [this.#rejected, this.#latest, this.#next] = [token, null, null];
  }

  async #obtain(): Promise<string> {
    const rejected = this.#rejected;
    this.#latest = await (rejected === null
      ? this.#tokens.current()
      : this.#tokens.renew(rejected));
    return this.#latest;
  }
}
