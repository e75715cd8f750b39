/** What each tool has stored with `lti.put_data`, by origin and key. */
const stored = new Map();

const frameOf = (source) =>
  [...document.querySelectorAll('iframe')].find((frame) => frame.contentWindow === source);

/** Each handler returns the fields of its reply. */
const handlers = {
  'lti.capabilities': () => ({
    supported_messages: Object.keys(handlers).map((subject) => ({ subject })),
  }),
  'lti.put_data'({ origin, data: { key, value } }) {
    stored.set(`${origin} ${key}`, value);
    return { key, value };
  },
  'lti.get_data': ({ origin, data: { key } }) => ({
    key,
    value: stored.get(`${origin} ${key}`) ?? null,
  }),
  'lti.frameResize'({ source, data }) {
    const frame = frameOf(source);
    if (frame) frame.style.height = `${parseInt(data.height, 10)}px`;
  },
  'lti.scrollToTop'({ source }) {
    frameOf(source)?.scrollIntoView();
  },
  'org.imsglobal.lti.close'({ source }) {
    const next = frameOf(source)?.dataset.onClose;
    if (next) location.assign(next);
  },
};

addEventListener('message', (event) => {
  const { subject, message_id } = event.data ?? {};
  if (typeof subject !== 'string' || subject.endsWith('.response')) return;
  const reply = Object.hasOwn(handlers, subject)
    ? handlers[subject](event)
    : { error: { code: 'unsupported_subject' } };
  event.source?.postMessage({ subject: `${subject}.response`, message_id, ...reply }, event.origin);
});

// A launch waits for the storage frame, which must be listening before the tool writes to it.
const storageFrame = document.querySelector('iframe[name=post_message_forwarding]');
const launch = () => {
  for (const form of document.querySelectorAll('[data-submit-on-load]')) form.submit();
};
if (storageFrame) addEventListener('load', launch);
else launch();

document.querySelector('[data-follow-on-load]')?.click();
document.querySelector('.entry.highlighted')?.scrollIntoView({ block: 'center' });
