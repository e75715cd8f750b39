import express from 'express';
import type { RequestHandler } from 'express';
import { rateLimit } from 'express-rate-limit';
import type { Options } from 'express-rate-limit';
import { MINUTE } from '../../course/time.ts';
import { PageError } from './reply.ts';

const FORM = 'application/x-www-form-urlencoded';
const MOST_FIELDS = 5000;

// A whole campus may share one address, and a launch is two or three requests.
const REQUESTS_PER_ADDRESS = 20_000;
export const REQUESTS_PER_PERSON = 1200;

function perMinute(limit: number, options: Partial<Options> = {}): RequestHandler {
  return rateLimit({
    windowMs: MINUTE,
    limit,
    validate: false,
    handler(_request, _response, next) {
      next(new PageError(429, 'Too many requests', 'Too many requests. Try again in a minute.'));
    },
    ...options,
  });
}

export function limitAddresses(): RequestHandler {
  return perMinute(REQUESTS_PER_ADDRESS);
}

export function limitPeople(): RequestHandler {
  return perMinute(REQUESTS_PER_PERSON, {
    keyGenerator(_request, response) {
      const session = response.locals.visitor?.session;
      return JSON.stringify([session?.schoolId, session?.subject]);
    },
  });
}

/** Takes flat forms only, so nothing nested can reach a query. */
export function acceptForm(limit: '64kb' | '1mb'): RequestHandler {
  const read: RequestHandler = express.urlencoded({
    limit,
    parameterLimit: MOST_FIELDS,
    inflate: false,
  });
  return (request, response, next) => {
    if (request.get('Content-Type') && request.is(FORM) === false) {
      throw new PageError(
        415,
        'Not a form',
        'Kith accepts only ordinary web forms, and this was not one.',
      );
    }
    read(request, response, next);
  };
}
