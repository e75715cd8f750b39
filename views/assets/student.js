// Reports that must reach Kith even as the reader leaves: an opened card, and a half-typed note.

const TYPING_PAUSE = 600;
const unsent = new Set();
let timer;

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

function reportOpening({ target, button }) {
  const card = target.closest('a[data-card]')?.dataset.card;
  if (card && button <= 1) report('/student/opened', { card });
}

document.addEventListener('click', reportOpening);
document.addEventListener('auxclick', reportOpening);

function sendDrafts() {
  clearTimeout(timer);
  timer = undefined;
  for (const form of unsent) report('/student/draft', Object.fromEntries(new FormData(form)));
  unsent.clear();
}

document.addEventListener('input', ({ target }) => {
  if (!target.form?.matches('.note-form')) return;
  unsent.add(target.form);
  timer ??= setTimeout(sendDrafts, TYPING_PAUSE);
});
document.addEventListener('focusout', sendDrafts);
document.addEventListener('visibilitychange', sendDrafts);
