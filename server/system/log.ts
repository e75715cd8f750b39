import { pino } from 'pino';

/** Structured logs carry ids and counts: never a token, a name or anyone's text. */
export const log = pino({
  level: process.env.LOG_LEVEL ?? 'info',
  // Errors from HTTP clients and drivers carry whole requests and documents.
  serializers: {
    err: ({ name, message, stack }: Error) => ({ type: name, message, stack }),
  },
});
