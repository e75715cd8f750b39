const STORAGE_ALLOWANCE = 4096;

/** By the sender's origin. Through the forwarding frame that is Canvas's own, for every tool. */
const stores = new Map();
window.platformStorage = stores;

function storeOf(origin) {
  if (!stores.has(origin)) stores.set(origin, { values: new Map(), used: 0, writes: 0 });
  return stores.get(origin);
}

const frameOf = (source) =>
  [...document.querySelectorAll('iframe')].find((frame) => frame.contentWindow === source);

/** Each handler returns the fields of its reply. */
const handlers = {
  'lti.capabilities': () => ({
    supported_messages: Object.keys(handlers).map((subject) => ({ subject })),
  }),
  // An overwrite counts in full. Only a deletion gives anything back.
  'lti.put_data'({ origin, data: { key, value } }) {
    const store = storeOf(origin);
    if (!value) {
      if (store.values.has(key)) store.used -= key.length + store.values.get(key).length;
      store.values.delete(key);
      return { key };
    }
    if (store.used + key.length + value.length > STORAGE_ALLOWANCE)
      return { error: { code: 'storage_exhaustion' } };
    store.used += key.length + value.length;
    store.writes += 1;
    store.values.set(key, value);
    return { key, value };
  },
  'lti.get_data': ({ origin, data: { key } }) => ({
    key,
    value: storeOf(origin).values.get(key) ?? null,
  }),
  requestFullWindowLaunch({ data: { data } }) {
    const [context] = /^\/(courses|accounts)\/\d+/.exec(location.pathname);
    const url = new URL(data.url);
    url.searchParams.append('platform_redirect_url', location.href);
    url.searchParams.append('full_win_launch_requested', '1');
    const { placement = '', display = 'borderless', launchType } = data;
    const query = new URLSearchParams({ url, placement, display });
    const target = launchType === 'new_window' ? 'newWindowLaunch' : '_self';
    open(`${context}/external_tools/retrieve?${query}`, target);
  },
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

function answer(event) {
  const { subject, message_id } = event.data ?? {};
  if (typeof subject !== 'string' || subject.endsWith('.response')) return;
  const reply = Object.hasOwn(handlers, subject)
    ? handlers[subject](event)
    : { error: { code: 'unsupported_subject' } };
  event.source?.postMessage({ subject: `${subject}.response`, message_id, ...reply }, event.origin);
}

const senders = new Map();

/** The storage frame passes a tool's messages to the page around it, and the answers back. */
function forward({ source, origin, data }) {
  if (source === parent) {
    const sender = senders.get(data.message_id);
    sender?.source.postMessage(data, sender.origin);
  } else if (source && data?.message_id) {
    senders.set(data.message_id, { source, origin });
    parent.postMessage(data, location.origin);
  }
}

addEventListener('message', window.name === 'post_message_forwarding' ? forward : answer);

function launch() {
  for (const form of document.querySelectorAll('[data-submit-on-load]')) form.submit();
}

// Canvas does not wait for the storage frame. After Back, its scripts race the browser, which is
// restoring the tool's frame, and either may be first.
const isBack = performance.getEntriesByType('navigation')[0]?.type === 'back_forward';
if (isBack && !('launchesAtOnce' in document.body.dataset)) addEventListener('load', launch);
else launch();

document.querySelector('[data-follow-on-load]')?.click();
document.querySelector('.entry.highlighted')?.scrollIntoView({ block: 'center' });
