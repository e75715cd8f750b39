// The session's token lives only in this page's memory, and goes with every request as a header.

const { htmx } = window;
const launch = document.querySelector('meta[name="kith-session"]');
let token = launch?.content;

if (launch) {
  history.replaceState({ htmx: true }, '', launch.dataset.url);
  launch.remove();
  // A link followed before htmx has started would leave this page, and the token with it.
  document.addEventListener('DOMContentLoaded', () => {
    document.body.inert = false;
    document.querySelector('[autofocus]')?.focus();
  });
}

document.addEventListener('htmx:config:request', ({ detail: { ctx } }) => {
  if (token) ctx.request.headers['Kith-Session'] = token;
});

document.addEventListener('kith:request', ({ detail: { headers } }) => {
  if (token) headers['Kith-Session'] = token;
});

function ownLinkAt({ target }) {
  const link = target.closest('a[href]');
  return link?.origin === location.origin && !link.getAttribute('href').startsWith('#')
    ? link
    : null;
}

function openLink(event) {
  const link = ownLinkAt(event);
  if (!link || event.button > 1) return;
  if (link.hasAttribute('download')) {
    event.preventDefault();
    htmx.ajax('GET', link.getAttribute('href'), { source: link });
  } else if (
    event.ctrlKey ||
    event.metaKey ||
    event.shiftKey ||
    event.button === 1 ||
    link.target
  ) {
    // Opened this way, the new tab can ask for the token.
    event.preventDefault();
    window.open(link.href);
  }
}

document.addEventListener('click', openLink);
document.addEventListener('auxclick', openLink);

addEventListener('message', ({ origin, source, data }) => {
  if (origin !== location.origin) return;
  if (data?.subject === 'kith.session' && token) {
    const highContrast = document.documentElement.classList.contains('high-contrast');
    source.postMessage({ subject: 'kith.session.response', token, highContrast }, origin);
  } else if (data?.subject === 'kith.session.response' && source === window.opener && !token) {
    token = data.token;
    document.documentElement.classList.toggle('high-contrast', data.highContrast);
    htmx.ajax('GET', location.pathname + location.search, document.body);
  }
});

if (!token && document.getElementById('no-session')) {
  window.opener?.postMessage({ subject: 'kith.session' }, location.origin);
}
