import { stringify } from 'node:querystring';
import { z } from 'zod';
import { setSwitches, SWITCH_NAMES } from '../../actions/schools/set-switches.ts';
import { updateSchool } from '../../store/schools.ts';
import type { School, Switches } from '../../store/schools.ts';
import { changesIn } from '../shell/changes.ts';
import type { PageContext } from '../shell/context.ts';
import { parse, present, typed } from '../shell/fields.ts';
import { redirect } from '../shell/reply.ts';
import type { PageReply } from '../shell/reply.ts';
import { adminPage } from './frame.ts';

const SWITCH_WORDS: Record<keyof Switches, { label: string; hint: string }> = {
  submissions: {
    label: 'Read submissions and peer reviews',
    hint: "Kith then knows each student's own due dates and excusals, and counts peer-review comments as contact.",
  },
  grades: {
    label: 'Let instructors compare with grades',
    hint: 'For the study report only, in courses whose instructor asks for it. Grades never affect a flag.',
  },
  messaging: {
    label: 'Send Canvas Inbox messages',
    hint: "Instructors' messages, weekly digests and the notice before a purge, each from the sender's own account.",
  },
  optOutStopsFlags: {
    label: "A student's opt-out also stops flags",
    hint: 'Otherwise opting out stops only suggestions, and staff can still see that the student needs attention.',
  },
};

function privacyOf({ switches, policyUrl }: School): Switches & { policyUrl: string } {
  return { ...switches, policyUrl: policyUrl ?? '' };
}

export function showSwitches(context: PageContext): PageReply {
  const { school, config, query } = context;
  const { saved, replaced } = parse(z.object({ saved: present, replaced: present }), query);
  return adminPage(context, 'admin/privacy', {
    title: 'Privacy',
    switches: SWITCH_NAMES.map((name) => ({
      name,
      on: school.switches[name],
      ...SWITCH_WORDS[name],
    })),
    retentionDays: config.retentionDays,
    saved,
    // Two changes of one switch can only agree.
    replaced: replaced ? ['the privacy policy'] : [],
    drawn: JSON.stringify(privacyOf(school)),
  });
}

const privacyForm = z.object({
  policyUrl: typed.refine(
    (url) => !url || URL.parse(url)?.protocol === 'https:',
    'The privacy policy needs a whole address that starts with https://',
  ),
  submissions: present,
  grades: present,
  messaging: present,
  optOutStopsFlags: present,
});

export async function saveSwitches({ school, session, form }: PageContext): Promise<PageReply> {
  const { changes, replaced } = changesIn(form, parse(privacyForm, form), privacyOf(school));
  const { policyUrl, ...switches } = changes;
  await setSwitches(school, { ...school.switches, ...switches }, session.userId);
  if (policyUrl !== undefined) await updateSchool(school.id, { policyUrl: policyUrl || null });
  return redirect(`/admin/privacy?${stringify({ saved: '', replaced })}`);
}
