import mongoose from 'mongoose';
import { HOUR, MINUTE, SECOND, WEEK } from '../course/time.ts';
import { batched } from './batched.ts';
import { fingerprint, randomToken } from './secrets.ts';

/** Which pages a launch opens. An editor is placing Kith in a Canvas page, and sees no student. */
export type PageAudience = 'staff' | 'student' | 'designer' | 'editor' | 'admin';

export type Role = 'teacher' | 'ta' | 'designer' | 'student' | 'test-student' | 'admin';

/** What Canvas needs back when an editor has chosen what to embed. */
export interface DeepLinkRequest {
  deploymentId: string;
  returnUrl: string;
  acceptTypes: string[];
  data: string | null;
}

/** One launch: one person, in one course, in one tab. */
export interface Session {
  schoolId: string;
  /** Null for an admin, who launches from the account. */
  courseKey: string | null;
  /** The host that the person is using, which may be an alias of the school's registered one. */
  canvasOrigin: string;
  /** Canvas's REST id. */
  userId: string;
  /** The same person's ids in LTI 1.3 and 1.1, which Canvas signed. */
  subject: string;
  legacyId: string | null;
  /** Canvas has yet to bear `userId` out. Only staff get such a session, and only to connect. */
  unconfirmed: boolean;
  /** Empty when the key's privacy level withholds it. */
  name: string;
  audience: PageAudience;
  role: Role;
  /** The sections to which the launch holds this staff member. Pages go by their context's. */
  sectionLimit: string[] | null;
  /** An IANA name, or null when Canvas sent none. */
  timeZone: string | null;
  highContrast: boolean;
  /** Canvas's language tag, such as `es` or `en-GB-x-ukhe`, or null when it sent none. */
  locale: string | null;
  /** Nothing may be stored: this is "Act as user" or Student View. */
  readOnly: boolean;
  /** Who is really at the keyboard under "Act as user". */
  realUserId: string | null;
  deepLink: DeepLinkRequest | null;
}

interface StoredSession {
  _id: string;
  /** Repeated outside `session`, where erasure looks for them. */
  courseKey: string | null;
  studentId: string | null;
  session: Session;
  startedAt: Date;
  expiresAt: Date;
}

const IDLE_LIMIT = 2 * HOUR;
const AGE_LIMIT = 12 * HOUR;
/** For this long after its end, a session can still hand in a draft. */
const DRAFTS_ACCEPTED_FOR = WEEK;
const RENEWAL_STEP = 5 * MINUTE;

const Sessions = mongoose.model(
  'Session',
  new mongoose.Schema<StoredSession>(
    {
      _id: String,
      courseKey: String,
      studentId: String,
      session: Object,
      startedAt: Date,
      expiresAt: Date,
    },
    { versionKey: false },
  ).index({ expiresAt: 1 }, { expireAfterSeconds: DRAFTS_ACCEPTED_FOR / SECOND }),
);

const insertSessions = batched((_schoolId, rows: StoredSession[]) =>
  Sessions.insertMany(rows, { lean: true }),
);

/** Returns the token that the page holds in memory. */
export async function startSession(session: Session): Promise<string> {
  const token = randomToken();
  const startedAt = new Date();
  const expiresAt = new Date(startedAt.getTime() + IDLE_LIMIT);
  await insertSessions(session.schoolId, [
    {
      _id: fingerprint(token),
      courseKey: session.courseKey,
      studentId: session.audience === 'student' ? session.userId : null,
      session,
      startedAt,
      expiresAt,
    },
  ]);
  return token;
}

/** Finds a live session, and renews it up to its age limit. */
export async function resumeSession(token: string, { renew = true } = {}): Promise<Session | null> {
  const _id = fingerprint(token);
  const stored = await Sessions.findOne({ _id, expiresAt: { $gt: new Date() } }).lean();
  if (!stored) return null;
  const expiry = Math.min(Date.now() + IDLE_LIMIT, stored.startedAt.getTime() + AGE_LIMIT);
  if (renew && expiry - stored.expiresAt.getTime() > RENEWAL_STEP) {
    await Sessions.updateOne({ _id }, { expiresAt: new Date(expiry) });
  }
  return stored.session;
}

/** Finds a session that may have ended, and leaves it as it is. */
export async function recallSession(token: string): Promise<Session | null> {
  const since = new Date(Date.now() - DRAFTS_ACCEPTED_FOR);
  const stored = await Sessions.findOne({
    _id: fingerprint(token),
    expiresAt: { $gt: since },
  }).lean();
  return stored?.session ?? null;
}

export async function endSessions(schoolId: string): Promise<void> {
  await Sessions.deleteMany({ 'session.schoolId': schoolId });
}

/** They can no longer hand in a draft either, which would be kept under an id that is nobody's. */
export async function deleteSessionsOf(courseKey: string, userId: string): Promise<void> {
  await Sessions.deleteMany({ courseKey, 'session.userId': userId });
}
