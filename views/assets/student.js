// Reports an opened card, and keeps the page level with what the student writes in Canvas.

function report(path, values) {
  // A source of its own, so that it neither waits for a form's request nor takes over its target.
  const source = document.body.appendChild(document.createElement('span'));
  source.dataset.report = '';
  // Nor may its outcome raise a notice, or clear one that the reader needs.
  for (const type of ['htmx:before:response', 'htmx:error']) {
    source.addEventListener(type, (event) => event.stopPropagation());
  }
  window.htmx.ajax('POST', path, { source, values, swap: 'none' }).finally(() => source.remove());
}

document.addEventListener('htmx:config:request', ({ detail: { ctx } }) => {
  if (ctx.sourceElement.matches('[data-report]')) ctx.request.keepalive = true;
});

const HELD_PAUSE = 1000;
/** A phone app, or a window beside this one, may never say that the student is back. */
const WATCH = { pause: 3000, slowsAfter: 120_000, slowPause: 6000, endsAfter: 1_800_000 };

const live = () => document.querySelector('#live[data-written]');

/** The topic of the link that they last followed, until they are found to have written. */
let followed = null;
let timer;
let isAsking = false;
let isAskedAgain = false;
/** The first check is a launch's, which may wait behind others. Later ones are a returning student's. */
let hasChecked = false;

function redraw() {
  const options = { source: live(), target: '#live', select: '#live', swap: 'outerHTML show:none' };
  return window.htmx.ajax('GET', location.pathname, options);
}

async function hasWritten() {
  const { topics, written } = live().dataset;
  const all = [followed?.topicId, topics].filter(Boolean).join();
  if (!all) return false;
  const headers = {};
  document.dispatchEvent(new CustomEvent('kith:request', { detail: { headers } }));
  const query = new URLSearchParams({ topics: all, written, ...(hasChecked && { back: 1 }) });
  hasChecked = true;
  const response = await fetch(`/student/latest?${query}`, { headers });
  if (response.status === 401) followed = null;
  return response.ok && (await response.json()).changed;
}

async function catchUp() {
  if (!live() || document.hidden) return;
  // An answer that is on its way may be from before they wrote.
  isAskedAgain = isAsking;
  if (isAsking) return;
  clearTimeout(timer);
  isAsking = true;
  try {
    if (live().hasAttribute('data-held')) await redraw();
    if (await hasWritten()) {
      followed = null;
      await redraw();
    }
  } catch {
    // The line of news says when Kith cannot be reached.
  }
  isAsking = false;
  planNext();
}

function planNext() {
  clearTimeout(timer);
  const away = followed ? Date.now() - followed.at : Infinity;
  if (isAskedAgain || live()?.hasAttribute('data-held')) timer = setTimeout(catchUp, HELD_PAUSE);
  else if (away < WATCH.endsAfter)
    timer = setTimeout(catchUp, away < WATCH.slowsAfter ? WATCH.pause : WATCH.slowPause);
}

function noteLeaving({ target, button }) {
  const link = target.closest('a[data-topic]');
  if (!link || button > 1) return;
  const { card, topic } = link.dataset;
  if (card) report('/student/opened', { card });
  followed = { topicId: topic, at: Date.now() };
  planNext();
}

document.addEventListener('click', noteLeaving);
document.addEventListener('auxclick', noteLeaving);
document.addEventListener('visibilitychange', catchUp);
document.addEventListener('htmx:after:settle', () => isAsking || planNext());
addEventListener('pageshow', ({ persisted }) => persisted && catchUp());

// At the launch, and when the student scrolls back to an embed from the replies below it.
document.addEventListener('DOMContentLoaded', () => {
  if (!document.querySelector('.student.embedded')) return catchUp();
  new IntersectionObserver((entries) => entries.at(-1).isIntersecting && catchUp()).observe(
    document.body,
  );
  document.documentElement.addEventListener('pointerenter', catchUp);
});
