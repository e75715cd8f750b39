// Tells an open page that a sync has started, ended or failed, or that its data has changed.
// It only offers to draw the page again, unless the page has nothing on it to disturb.

const AFTER_FAILURE = 30_000;

let timer;
let asking;
let lastAnswer;
let isTouched = false;

function askAfter(pause) {
  clearTimeout(timer);
  asking?.abort();
  // Spread, so that a class which launched together does not ask together.
  timer = setTimeout(ask, pause * (0.75 + Math.random() / 2));
}

function say(texts) {
  for (const element of document.querySelectorAll('[data-news]')) {
    const text = texts[element.dataset.news] ?? '';
    if (element.textContent !== text) element.textContent = text;
  }
}

async function ask() {
  const line = document.getElementById('updates');
  if (!line || document.hidden) return;
  const headers = {};
  document.dispatchEvent(new CustomEvent('kith:request', { detail: { headers } }));
  const { signal } = (asking = new AbortController());
  try {
    const response = await fetch(line.dataset.url, { headers, signal });
    if (response.status === 401) return say({ outcome: line.dataset.ended });
    if (!response.ok) throw new Error(response.statusText);
    show(line, await response.text());
  } catch {
    if (signal.aborted) return;
    say({ outcome: line.dataset.unreachable });
    askAfter(AFTER_FAILURE);
  }
}

function show(line, answer) {
  const news = JSON.parse(answer);
  const button = line.querySelector('button');
  say(news);
  button.hidden = !news.changed && button !== document.activeElement;
  askAfter(news.pause);
  if (answer !== lastAnswer) document.dispatchEvent(new CustomEvent('kith:news', { detail: news }));
  lastAnswer = answer;
  if (news.changed && line.hasAttribute('data-eager') && !isTouched) redraw(line);
}

function redraw(line) {
  const { region } = line.dataset;
  const options =
    region === 'body'
      ? { swap: 'innerHTML show:none' }
      : { select: region, swap: 'outerHTML show:none' };
  // A part of a page must not bring back the confirmation that its query once asked for.
  const url = location.pathname + (region === 'body' ? location.search : '');
  return window.htmx.ajax('GET', url, { source: line, target: region, ...options });
}

function unsavedFieldIn(region) {
  const fields = 'form[method=post]:not([data-draft]) :is(textarea, input[name])';
  return [...region.querySelectorAll(fields)].find(
    (field) =>
      field.checkVisibility() &&
      (field.type === 'checkbox'
        ? field.checked !== field.defaultChecked
        : field.value !== field.defaultValue),
  );
}

document.addEventListener('click', async ({ target }) => {
  const line = target.closest('#updates button')?.parentElement;
  if (!line) return;
  const region = () => document.querySelector(line.dataset.region);
  const unsaved = unsavedFieldIn(region());
  if (unsaved) {
    unsaved.setCustomValidity('Save or undo this first, as refreshing would lose it.');
    unsaved.reportValidity();
    for (const type of ['input', 'blur']) {
      unsaved.addEventListener(type, () => unsaved.setCustomValidity(''), { once: true });
    }
    return;
  }
  await redraw(line);
  // The button has gone, and the focus with it.
  if (document.activeElement !== document.body) return;
  const heading = region().querySelector('h1, h2');
  heading.tabIndex = -1;
  heading.focus({ preventScroll: true });
});

for (const type of ['pointerdown', 'keydown', 'focusin']) {
  document.addEventListener(type, () => (isTouched = true), { once: true });
}

let followed;

function follow() {
  const line = document.getElementById('updates');
  if (line && line !== followed) askAfter(Number(line.dataset.pause));
  followed = line;
}

document.addEventListener('htmx:after:settle', follow);
document.addEventListener('htmx:finally:request', ({ detail: { ctx } }) => {
  if (ctx.sourceElement.hasAttribute('data-starts-work')) askAfter(0);
});
document.addEventListener('visibilitychange', () => askAfter(0));
follow();
