import type { ErrorRequestHandler } from 'express';

/** Thrown to answer with something other than success. A string body is sent as plain text. */
export class SimRefusal extends Error {
  readonly status: number;
  readonly body: object | string;
  readonly headers: Record<string, string>;

  constructor(status: number, body: object | string, headers: Record<string, string> = {}) {
    super(`Canvas answered ${status}: ${JSON.stringify(body)}`);
    this.status = status;
    this.body = body;
    this.headers = headers;
  }
}

export function notFound(): SimRefusal {
  return new SimRefusal(404, { errors: [{ message: 'The specified resource does not exist.' }] });
}

export function found<T>(item: T | null | undefined): T {
  if (item === undefined || item === null) throw notFound();
  return item;
}

export const sendRefusal: ErrorRequestHandler = (error, _req, res, next) => {
  if (!(error instanceof SimRefusal)) {
    next(error);
    return;
  }
  res.status(error.status).set(error.headers);
  if (typeof error.body === 'string') res.type('text').send(error.body);
  else res.json(error.body);
};
