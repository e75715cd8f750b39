import { courseAt } from '../../course/course.ts';
import type { Course } from '../../course/course.ts';
import { studentsOf } from '../../course/people.ts';
import type { Id } from '../../course/record.ts';
import { lastWholeAt, withoutNewFlags } from './hold.ts';
import { oneTie } from './one-tie.ts';
import { whyNoFlags, whyPaused } from './quiet.ts';
import { byReach, isLongGone } from './reach.ts';
import { answersNobody, unanswered } from './replies.ts';
import { risksOf } from './risk.ts';
import type { RiskModel } from './risk.ts';
import { fading, neverPosted, notStarted } from './silence.ts';
import { silentGroups } from './silent-groups.ts';
import { idsAtRisk, slipping } from './slipping.ts';
import { timelinesOf } from './timelines.ts';
import type { Timeline } from './timelines.ts';
import { FLAG_KINDS, GIVES_WAY_TO } from './types.ts';
import type { Attention, Flag, FlagKind, StudentAttention } from './types.ts';

/** Gives the observed reason for one kind of flag, or null. */
type Evidence = (course: Course, timeline: Timeline, isAtRisk: boolean) => string | null;

const EVIDENCE: Record<FlagKind, Evidence> = {
  'never-posted': neverPosted,
  'not-started': notStarted,
  fading,
  slipping,
  unanswered,
  'answers-nobody': answersNobody,
  'one-tie': oneTie,
};

export function raiseFlags(course: Course, model: RiskModel): Attention {
  const attention = flagsAsRead(course, model);
  const wholeAt = lastWholeAt(course);
  if (wholeAt === null) return attention;
  const earlier = courseAt(course, wholeAt);
  return withoutNewFlags(attention, whyNoFlags(earlier) ? null : flagsAsRead(earlier, model));
}

function flagsAsRead(course: Course, model: RiskModel): Attention {
  const risks = risksOf(course, model);
  const atRiskIds = idsAtRisk(course, risks);
  const noFlags = whyNoFlags(course);
  const unflaggedIds = new Set(course.unflaggedIds);
  const students = new Map<Id, StudentAttention>(
    studentsOf(course).map(({ id }) => {
      const timeline = timelinesOf(course).get(id)!;
      const flags =
        noFlags || unflaggedIds.has(id) ? [] : flagsOf(course, timeline, atRiskIds.has(id));
      return [id, { risk: risks.get(id)!, flags, longGone: isLongGone(course, timeline) }];
    }),
  );
  const overall = noFlags
    ? { order: [], silentGroups: [], quiet: noFlags }
    : {
        order: byReach(course, students),
        silentGroups: silentGroups(course),
        quiet: whyPaused(course),
      };
  return { students, overall };
}

function flagsOf(course: Course, timeline: Timeline, isAtRisk: boolean): Flag[] {
  const flags: Flag[] = [];
  for (const kind of FLAG_KINDS) {
    if (flags.some((flag) => flag.kind === GIVES_WAY_TO[kind])) continue;
    const reason = EVIDENCE[kind](course, timeline, isAtRisk);
    if (reason !== null) flags.push({ kind, reason });
  }
  return flags;
}
