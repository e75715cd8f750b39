import { pino } from 'pino';

export const LOG_LEVELS = ['silent', 'fatal', 'error', 'warn', 'info', 'debug'];

/** Structured logs carry ids and counts: never a token, a name or anyone's text. */
export const log = pino({
  // The log is made before the settings are checked, and `readConfig` then names a wrong level.
  level: LOG_LEVELS.find((level) => level === process.env.LOG_LEVEL) ?? 'info',
  // Errors from HTTP clients and drivers carry whole requests and documents.
  serializers: {
    err: ({ name, message, stack }: Error) => ({ type: name, message, stack }),
  },
});
