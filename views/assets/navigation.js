// What a browser does by itself for ordinary links and forms, done for those that htmx follows.

function isBackground({ sourceEvent }) {
  return ['kith:news', 'load', 'input'].includes(sourceEvent?.type);
}

/** Says what went wrong beside the form that was sent, and leaves the page as it is. */
function showNotice(ctx, text) {
  const shown = document.getElementById('shell-notice');
  if (shown && isBackground(ctx)) return;
  shown?.remove();
  const notice = document.createElement('p');
  Object.assign(notice, { id: 'shell-notice', className: 'notice error', textContent: text });
  notice.setAttribute('role', 'alert');
  notice.toggleAttribute('data-background', isBackground(ctx));
  const form = ctx.sourceElement.closest('form');
  if (!form?.isConnected) document.querySelector('main').prepend(notice);
  // After a card in a grid, it would take a cell of its own.
  else if (form.matches('.grid > .card')) form.append(notice);
  else form.after(notice);
  if (!isBackground(ctx)) notice.scrollIntoView({ block: 'nearest' });
}

function clearNotice(ctx) {
  const shown = document.getElementById('shell-notice');
  if (!isBackground(ctx) || shown?.hasAttribute('data-background')) shown?.remove();
}

async function save(response, disposition) {
  const [, encoded] = /filename\*=UTF-8''(.+)/.exec(disposition) ?? [];
  const link = document.createElement('a');
  link.download = encoded
    ? decodeURIComponent(encoded)
    : /filename="?([^";]+)/.exec(disposition)[1];
  link.href = URL.createObjectURL(await response.blob());
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

const UNREACHABLE =
  'Kith could not be reached. What you typed is still here: check your connection and try again.';

document.addEventListener('htmx:before:response', (event) => {
  const { ctx } = event.detail;
  const { headers, raw, status } = ctx.response;
  const notice = new URLSearchParams(headers.get('Kith-Notice') ?? '').get('text');
  const disposition = headers.get('Content-Disposition');
  clearNotice(ctx);
  // A failure that Kith has not explained is a proxy's.
  if (notice || status >= 500) showNotice(ctx, notice ?? UNREACHABLE);
  else if (disposition) save(raw, disposition).catch(() => showNotice(ctx, UNREACHABLE));
  else return;
  event.preventDefault();
});

document.addEventListener('htmx:error', ({ detail: { ctx } }) => {
  if (ctx) showNotice(ctx, UNREACHABLE);
});

// Sorting or filtering brings the same control back, and the reader should stay beside it.
let keptId = null;

document.addEventListener('htmx:before:swap', ({ detail: { ctx, tasks } }) => {
  const { id } = document.activeElement;
  const keeping = tasks.filter(({ fragment }) => id && fragment.getElementById(id));
  for (const { swapSpec } of keeping) swapSpec.show = 'none';
  keptId = keeping.length > 0 && !isBackground(ctx) ? id : null;
});

// What is above that control may have grown, and Canvas resizes the frame only a moment later.
document.addEventListener('htmx:after:settle', () => {
  const control = document.activeElement;
  if (control.id !== keptId) return;
  const reveal = () => control.scrollIntoView({ block: 'nearest' });
  reveal();
  addEventListener('resize', reveal, { once: true, signal: AbortSignal.timeout(2000) });
});

document.addEventListener('htmx:after:settle', ({ target }) => {
  if (target !== document.body) return;
  // htmx has kept the focus if the control that had it is on the new page too.
  if (document.activeElement === document.body && !document.querySelector('[autofocus]')) {
    const heading = document.querySelector('h1');
    heading?.setAttribute('tabindex', '-1');
    heading?.focus({ preventScroll: true });
  }
  document.dispatchEvent(new Event('kith:page'));
});

// A student's page leads back to the list, search or map from which the reader came to it.
let listPlace = null;

document.addEventListener('htmx:before:request', () => {
  const here = document.querySelector('[data-place]')?.dataset.place;
  if (here) listPlace = { href: here, title: document.querySelector('h1').textContent };
});

document.addEventListener('htmx:after:settle', () => {
  const link = document.querySelector('a[data-returns]');
  if (!link || !listPlace) return;
  link.setAttribute('href', listPlace.href);
  link.textContent = listPlace.title;
});
