// Reports that must reach Kith even if the reader leaves: an opened card, and a half-typed note.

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

// The answer to a save empties the box, and with it anything typed while a slow network carried it.
for (const [type, readOnly] of [
  ['htmx:before:request', true],
  ['htmx:finally:request', false],
]) {
  document.addEventListener(type, ({ detail: { ctx } }) => {
    const form = ctx.sourceElement.closest('.note-form');
    if (form) form.elements.text.readOnly = readOnly;
  });
}

document.addEventListener('focusout', sendDrafts);
document.addEventListener('visibilitychange', sendDrafts);
