// Reports an opened card, which must reach Kith even if the reader leaves.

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
