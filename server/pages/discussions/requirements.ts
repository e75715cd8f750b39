// The forms for the course's rule, and for one discussion's own requirement.
import { DateTime } from 'luxon';
import { z } from 'zod';
import type { CourseOutline } from '../../course/course.ts';
import { plannedDiscussionsOf } from '../../course/discussions.ts';
import type { Discussion } from '../../course/discussions.ts';
import { proposeRule, ruleStatedIn, WEEKDAYS } from '../../course/requirement-wording.ts';
import { requirementOf, requirementUnder } from '../../course/requirements.ts';
import type { OwnRequirement, RequirementRule } from '../../course/settings.ts';
import { isExcluded } from '../../course/threads.ts';
import type { Time } from '../../course/time.ts';
import { saveOwnRequirement, saveSettings } from '../../store/courses.ts';
import { requestWork } from '../../store/work.ts';
import { UserError } from '../../system/user-error.ts';
import { paged } from '../format/paging.ts';
import { staffPage } from '../frame/frame.ts';
import type { Staff } from '../scope/staff.ts';
import { changesIn } from '../shell/changes.ts';
import { parse, present, text } from '../shell/fields.ts';
import { backPath } from '../shell/places.ts';
import { notFound, redirect } from '../shell/reply.ts';
import type { PageReply } from '../shell/reply.ts';
import { ruleChoiceOf, USUAL_RULE } from './proposal.ts';
import { courseNow } from './grid.ts';
import { discussionPath, repliesInWords, ruleInWords } from './words.ts';

const MOST_REPLIES = 10;
const PAGE_SIZE = 60;
const RULE_PATH = '/discussions/requirements';
/** What `<input type="datetime-local">` holds. */
const MOMENT = "yyyy-MM-dd'T'HH:mm";

const REPLIES_RULE = `Ask for 0 to ${MOST_REPLIES} replies. Nothing was saved.`;
const replies = text
  .transform((typed) => (typed === '' ? NaN : Number(typed)))
  .pipe(z.int(REPLIES_RULE).min(0, REPLIES_RULE).max(MOST_REPLIES, REPLIES_RULE));
const weekday = text
  .pipe(z.string().regex(/^[1-7]?$/, 'Choose a day of the week. Nothing was saved.'))
  .transform((day) => (day === '' ? null : Number(day)));
const ruleForm = z.object({ firstPostDay: weekday, replies, repliesDay: weekday });
const CHOOSE = 'Choose what is required. Nothing was saved.';

export function showRule(staff: Staff): PageReply {
  const course = courseNow(staff);
  const { requirementRule } = course.settings;
  const proposed = proposeRule(course);
  const { shown, paging } = paged(plannedDiscussionsOf(course), staff.query, PAGE_SIZE);
  return staffPage(staff, 'discussions/rule', {
    title: 'Requirements',
    rule: requirementRule ?? proposed ?? USUAL_RULE,
    state: requirementRule ? 'confirmed' : proposed ? 'proposed' : 'none',
    drawn: JSON.stringify({ choice: ruleChoiceOf(staff.stored.settings) }),
    weekdays: WEEKDAYS,
    mostReplies: MOST_REPLIES,
    timeZone: course.calendar.timeZone,
    saved: parse(z.object({ saved: present }), staff.query).saved,
    discussions: shown.map((discussion) => ({
      title: discussion.title,
      path: whyFixed(course, discussion) ? null : `${discussionPath(discussion.id)}/requirement`,
      requirement: requirementOf(course, discussion),
      source: sourceInWords(course, discussion),
    })),
    paging,
  });
}

function sourceInWords(course: CourseOutline, discussion: Discussion): string {
  if (isExcluded(course, discussion.id)) return 'Excluded in Settings';
  if (discussion.root.checkpoints) return 'Checkpoints in Canvas';
  if (ownOf(course, discussion)) return 'Set for this discussion';
  const requirement = requirementOf(course, discussion);
  if (!requirement) return course.settings.requirementRule ? 'Not graded, and has no due date' : '';
  const stated = ruleStatedIn(discussion.root)?.replies ?? 0;
  const differs = stated > 0 && stated !== requirement.replies;
  return `The course’s rule${differs ? `, though its prompt asks for ${repliesInWords(stated)}` : ''}`;
}

export async function saveRule({ stored, form }: Staff): Promise<PageReply> {
  const { choice, back } = parse(
    z.object({ choice: z.enum(['rule', 'none'], CHOOSE), back: text }),
    form,
  );
  const asked = {
    requirementRule: choice === 'rule' ? ruleFrom(form) : null,
    ruleDeclined: choice === 'none',
  };
  if (isChange(form, ruleChoiceOf(asked), ruleChoiceOf(stored.settings))) {
    await saveSettings(stored.key, asked);
    await requestWork(stored.key, 'rescore');
  }
  return redirect(back ? backPath(back) : `${RULE_PATH}?saved`);
}

/** A requirement's parts only make sense together, so a colleague's is kept whole. */
function isChange(form: unknown, asked: string, current: string): boolean {
  const { changes, replaced } = changesIn(form, { choice: asked }, { choice: current });
  if (replaced.length > 0) {
    throw new UserError(
      `While you had this page open, someone else chose ${current}. Nothing was saved. Open the page again to change that.`,
    );
  }
  return 'choice' in changes;
}

function ruleFrom(form: unknown): RequirementRule {
  const rule = parse(ruleForm, form);
  return rule.replies === 0 ? { ...rule, repliesDay: null } : rule;
}

export function showOwn(staff: Staff): PageReply {
  const course = courseNow(staff);
  const discussion = changeable(staff);
  const { timeZone } = course.calendar;
  const { requirementRule } = course.settings;
  const own = ownOf(course, discussion);
  const suggested = requirementRule ?? ruleStatedIn(discussion.root) ?? USUAL_RULE;
  const underRule = requirementUnder(course, suggested, discussion);
  const start = own?.required ? own : underRule;
  const { back } = parse(z.object({ back: text }), staff.query);
  return staffPage(staff, 'discussions/own-requirement', {
    title: 'Requirement',
    discussionTitle: discussion.title,
    back: backPath(back || RULE_PATH),
    drawn: JSON.stringify({ choice: ownChoiceOf(course, own) }),
    choice: own ? (own.required ? 'own' : 'none') : 'rule',
    underRule: requirementRule && underRule && ruleInWords(requirementRule),
    fields: {
      firstPostDue: asTyped(course, start?.firstPostDueAt),
      replies: (start ?? suggested).replies,
      repliesDue: asTyped(course, start?.repliesDueAt),
    },
    mostReplies: MOST_REPLIES,
    timeZone,
  });
}

function asTyped({ calendar }: CourseOutline, at: Time | null = null): string {
  return at === null ? '' : DateTime.fromMillis(at, { zone: calendar.timeZone }).toFormat(MOMENT);
}

/** Finishes "someone else chose…", and differs for every choice. */
function ownChoiceOf(course: CourseOutline, own: OwnRequirement | undefined): string {
  if (!own) return 'the course’s rule';
  if (!own.required) return 'to require nothing';
  const by = (at: Time | null): string =>
    at === null ? '' : ` by ${asTyped(course, at).replace('T', ' ')}`;
  return `a first post${by(own.firstPostDueAt)} and ${repliesInWords(own.replies)}${by(own.repliesDueAt)}`;
}

export async function saveOwn(staff: Staff): Promise<PageReply> {
  const { stored, form } = staff;
  const course = courseNow(staff);
  const discussion = changeable(staff);
  const fields = z.object({ choice: z.enum(['rule', 'own', 'none'], CHOOSE), back: text });
  const { choice, back } = parse(fields, form);
  const nothing = { required: false, firstPostDueAt: null, replies: 0, repliesDueAt: null };
  const asked = choice === 'own' ? askedIn(staff) : nothing;
  const own = choice === 'rule' ? undefined : { discussionId: discussion.id, ...asked };
  if (isChange(form, ownChoiceOf(course, own), ownChoiceOf(course, ownOf(course, discussion)))) {
    await saveOwnRequirement(stored.key, discussion.id, own ?? null);
    await requestWork(stored.key, 'rescore');
  }
  return redirect(backPath(back || RULE_PATH));
}

function askedIn({ course, form }: Staff): Omit<OwnRequirement, 'discussionId'> {
  const moment = text.transform((typed): Time | null => {
    if (typed === '') return null;
    const at = DateTime.fromFormat(typed, MOMENT, { zone: course.calendar.timeZone });
    if (at.isValid && at.year >= 2000 && at.year < 2100) return at.toMillis();
    throw new UserError(
      `"${typed.slice(0, 20)}" is not a time in this century. Nothing was saved.`,
    );
  });
  const asked = parse(z.object({ firstPostDue: moment, replies, repliesDue: moment }), form);
  const repliesDueAt = asked.replies === 0 ? null : asked.repliesDue;
  if ((repliesDueAt ?? Infinity) < (asked.firstPostDue ?? 0))
    throw new UserError('The replies cannot be due before the first post. Nothing was saved.');
  return {
    required: true,
    firstPostDueAt: asked.firstPostDue,
    replies: asked.replies,
    repliesDueAt,
  };
}

function ownOf({ settings }: CourseOutline, { id }: Discussion): OwnRequirement | undefined {
  return settings.ownRequirements.find(({ discussionId }) => discussionId === id);
}

function whyFixed(course: CourseOutline, { id, root }: Discussion): string | null {
  if (isExcluded(course, id))
    return 'This discussion is excluded in Settings, so it requires nothing.';
  return root.checkpoints ? 'This discussion has checkpoints. Change them in Canvas.' : null;
}

function changeable(staff: Staff): Discussion {
  const course = courseNow(staff);
  const discussion = plannedDiscussionsOf(course).find(({ id }) => id === staff.params.discussion);
  if (!discussion)
    throw notFound('The course has no such discussion. It may have been unpublished.');
  const why = whyFixed(course, discussion);
  if (why) throw new UserError(why);
  return discussion;
}
