import { Router } from 'express';
import { z } from 'zod';
import type { PageContext } from '../shell/context.ts';
import { parse, text } from '../shell/fields.ts';
import { allow } from '../shell/guards.ts';
import { json, notFound } from '../shell/reply.ts';
import type { PageReply } from '../shell/reply.ts';
import { serve } from '../shell/serve.ts';
import { newsSince } from './news.ts';

const time = text.transform((value) => Number(value) || 0);
const flag = text.transform((value) => value === '1');
const shownQuery = z.object({ changedAt: time, syncedAt: time, failing: flag, stale: flag });

/** It reads nothing but what the guard has read already: the course's own document. */
function tellNews({ stored, session, query, now }: PageContext): PageReply {
  if (!stored) throw notFound();
  return json(newsSince(parse(shownQuery, query), { stored, session, now }));
}

export const updatesRoutes = Router()
  .get('/student/freshness', allow('student', { background: true }), serve(tellNews))
  .get('/freshness', allow('staff', { background: true }), serve(tellNews));
