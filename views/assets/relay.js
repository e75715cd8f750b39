// Sends on the form of a relay page, first using Canvas's storage if cookies are blocked.

// Canvas starts a launch without waiting for its storage frame.
const LOADING_PATIENCE = 10_000;
const PATIENCE = 3000;
const RESEND_EVERY = 250;

/** Canvas's editor has no storage frame, and there the parent answers on the school's own origin. */
function storeIn(canvas, name) {
  try {
    return (name !== '_parent' && canvas.frames[name]) || canvas;
  } catch {
    return canvas;
  }
}

/** Gives Canvas's answer, or null. Only reads are repeated: each write uses up some allowance. */
function ask(canvas, { frame, origins, key }, request, patience = PATIENCE) {
  const message = { ...request, key, message_id: crypto.randomUUID() };
  const send = () =>
    new Set(origins).forEach((origin) => storeIn(canvas, frame).postMessage(message, origin));
  const repeats = message.subject === 'lti.get_data' && setInterval(send, RESEND_EVERY);
  send();
  return new Promise((resolve) => {
    setTimeout(resolve, patience, null);
    addEventListener('message', ({ origin, data }) => {
      const isAnswer = data?.subject === `${message.subject}.response`;
      if (isAnswer && origins.includes(origin) && data.message_id === message.message_id) {
        resolve(data);
      }
    });
  }).finally(() => clearInterval(repeats));
}

async function leaveProof(canvas, storage) {
  // The cookie holds the same proof.
  if (document.cookie.includes(storage.proof)) return;
  if (await ask(canvas, storage, { subject: 'lti.get_data' }, LOADING_PATIENCE))
    await ask(canvas, storage, { subject: 'lti.put_data', value: storage.proof });
}

/** Deleting it gives the allowance back. */
async function takeProof(canvas, storage) {
  const answer = await ask(canvas, storage, { subject: 'lti.get_data' });
  if (answer?.value) await ask(canvas, storage, { subject: 'lti.put_data', value: null });
  return answer?.value ?? '';
}

async function sendRelay() {
  const form = document.getElementById('relay');
  if (!form) return;
  const canvas = window.parent === window ? window.opener : window.parent;
  if (canvas && form.dataset.storage) {
    const storage = JSON.parse(form.dataset.storage);
    if (storage.proof) await leaveProof(canvas, storage);
    else form.elements.proof.value = await takeProof(canvas, storage);
  }
  // A form's redirects are held to `form-action`, and Canvas's may lead to the school's login.
  if (form.method === 'get')
    location.replace(`${form.action}?${new URLSearchParams(new FormData(form))}`);
  else form.submit();
}

document.addEventListener('kith:page', sendRelay);
sendRelay();
