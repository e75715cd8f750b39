import { parse } from 'cookie';
import type { Request, Response } from 'express';
import type { Id } from '../../course/record.ts';
import type { SimSchool } from './school.ts';

export interface SignIn {
  userId: Id;
  /** The admin or teacher behind "Act as user" or Student View. */
  realUserId: Id | null;
}

const lastSignIn = new WeakMap<SimSchool, SignIn>();

/** Cookies ignore the port, and several schools may run on one host. */
const cookieName = (school: SimSchool): string => `canvas_${new URL(school.url).port}`;

const encode = ({ userId, realUserId }: SignIn): string => `${userId}-${realUserId ?? ''}`;

/** The Cookie header of a browser that is signed in as this user. */
export function cookieFor(school: SimSchool, userId: Id, realUserId: Id | null = null): string {
  return `${cookieName(school)}=${encode({ userId, realUserId })}`;
}

export function signIn(school: SimSchool, res: Response, who: SignIn): void {
  lastSignIn.set(school, who);
  res.cookie(cookieName(school), encode(who), { httpOnly: true, secure: true, sameSite: 'none' });
}

/** A browser that keeps no cookies is taken for whoever signed in last. */
export function signedIn(school: SimSchool, req: Request): SignIn | null {
  const cookie = parse(req.headers.cookie ?? '')[cookieName(school)];
  const [userId = '', realUserId = ''] = cookie?.split('-') ?? [];
  if (!school.world.users.has(userId)) return lastSignIn.get(school) ?? null;
  return { userId, realUserId: school.world.users.has(realUserId) ? realUserId : null };
}
