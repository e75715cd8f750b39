// Hands in what is typed in a form with `data-draft`, to that address, so that leaving loses nothing.
// Drafts are kept on the server, because a frame may have no storage that outlasts a launch.

const TYPING_PAUSE = 600;
const AFTER_FAILURE = 5000;
const PATIENCE = 5000;
/** Browsers refuse a larger request that may outlive its page. */
const LARGEST_KEPT_ALIVE = 60_000;

const unsent = new Set();
let handedIn = Promise.resolve();
let timer;

async function post(form) {
  const headers = {};
  document.dispatchEvent(new CustomEvent('kith:request', { detail: { headers } }));
  const body = new URLSearchParams(new FormData(form));
  const response = await fetch(form.dataset.draft, {
    method: 'POST',
    headers,
    body,
    keepalive: String(body).length < LARGEST_KEPT_ALIVE,
    signal: AbortSignal.timeout(PATIENCE),
  }).catch(() => null);
  if (!response || response.status >= 500) handInLater(form, AFTER_FAILURE);
}

function handIn() {
  clearTimeout(timer);
  timer = undefined;
  handedIn = Promise.all([handedIn, ...[...unsent].map(post)]).then(() => undefined);
  unsent.clear();
  return handedIn;
}

function handInLater(form, pause) {
  unsent.add(form);
  timer ??= setTimeout(() => handedIn.then(handIn), pause);
}

document.addEventListener('input', ({ target: { form } }) => {
  if (form?.dataset.draft) handInLater(form, TYPING_PAUSE);
});

// Other requests wait, so that the page which they draw has the draft, and no draft follows its save.
document.addEventListener('htmx:config:request', ({ detail: { ctx } }) => {
  if (ctx.request.keepalive) return;
  ctx.fetch = (...request) => handIn().then(() => fetch(...request));
});

document.addEventListener('htmx:after:request', ({ detail: { ctx } }) => {
  if (ctx.response.status < 400) unsent.delete(ctx.request.form);
});

// The answer to a form empties it, and with it anything typed while a slow network carried it.
for (const [type, readOnly] of [
  ['htmx:before:request', true],
  ['htmx:finally:request', false],
]) {
  document.addEventListener(type, ({ detail: { ctx } }) => {
    const { form } = ctx.request;
    if (!form?.dataset.draft) return;
    for (const field of form.querySelectorAll('textarea')) field.readOnly = readOnly;
  });
}

document.addEventListener('focusout', handIn);
document.addEventListener('visibilitychange', handIn);
addEventListener('pagehide', handIn);
