// Sends on the form of a relay page, first using Canvas's storage where cookies may be blocked.

// A login can still count on its cookie. A launch that asks the storage has nothing else left.
const PATIENCE = { 'lti.put_data': 1500, 'lti.get_data': 5000 };
const RESEND_EVERY = 250;

function namedFrame(canvas, name) {
  try {
    return name === '_parent' ? canvas : canvas.frames[name];
  } catch {
    return undefined;
  }
}

/** Gives the stored value, or '' if Canvas does not answer, as in its phone apps. */
function askStorage({ frame, origins, ...request }) {
  const canvas = window.parent === window ? window.opener : window.parent;
  if (!canvas) return '';
  const message = { ...request, message_id: crypto.randomUUID() };
  // Canvas's editor has no storage frame, and there the parent answers on the school's own origin.
  const store = namedFrame(canvas, frame) ?? canvas;
  const send = () => new Set(origins).forEach((origin) => store.postMessage(message, origin));
  // The storage frame may still be loading. Leaving this page ends the repeats.
  setInterval(send, RESEND_EVERY);
  send();

  return new Promise((resolve) => {
    setTimeout(resolve, PATIENCE[message.subject], '');
    addEventListener('message', ({ origin, data }) => {
      const isAnswer = data?.subject === `${message.subject}.response`;
      if (isAnswer && origins.includes(origin) && data.message_id === message.message_id) {
        resolve(data.value ?? '');
      }
    });
  });
}

async function sendRelay() {
  const form = document.getElementById('relay');
  if (!form) return;
  if (form.dataset.storage) {
    const value = await askStorage(JSON.parse(form.dataset.storage));
    if (form.elements.proof) form.elements.proof.value = value;
  }
  // A form's redirects are held to `form-action`, and Canvas's may lead to the school's login.
  if (form.method === 'get')
    location.replace(`${form.action}?${new URLSearchParams(new FormData(form))}`);
  else form.submit();
}

document.addEventListener('kith:page', sendRelay);
sendRelay();
