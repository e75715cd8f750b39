// A form with `data-keeps-ticks` remembers which students are ticked, through searching, paging and
// other pages, until a message is sent. Those who are not on the page go with it as hidden fields.

const ticksByForm = new Map();

function ticksOf({ id }) {
  if (!ticksByForm.has(id)) ticksByForm.set(id, new Set());
  return ticksByForm.get(id);
}

function boxesOf(form) {
  return [...form.elements].filter(({ type, name }) => type === 'checkbox' && name === 'to');
}

function showTicks() {
  for (const form of document.querySelectorAll('form[data-keeps-ticks]')) {
    const [ticks, boxes] = [ticksOf(form), boxesOf(form)];
    for (const box of boxes) box.checked = ticks.has(box.value);
    for (const box of form.elements) {
      if (box.dataset.ticks) box.checked = boxes.every(({ checked }) => checked);
    }
    const elsewhere = [...ticks].filter((id) => !boxes.some(({ value }) => value === id));
    for (const field of form.querySelectorAll('[type=hidden][name=to]')) field.remove();
    for (const value of elsewhere) {
      form.append(
        Object.assign(document.createElement('input'), { type: 'hidden', name: 'to', value }),
      );
    }
    const unseen = elsewhere.length > 0 ? `, ${elsewhere.length} not shown here` : '';
    form.querySelector('output').value = ticks.size > 0 ? `${ticks.size} selected${unseen}` : '';
    form.querySelector('[data-unticks]').hidden = ticks.size === 0;
  }
}

document.addEventListener('change', ({ target }) => {
  // A checkbox with data-ticks sets every checkbox of that name.
  const boxes = target.dataset.ticks ? document.getElementsByName(target.dataset.ticks) : [target];
  for (const box of boxes) {
    if (box.type !== 'checkbox') continue;
    box.checked = target.checked;
    if (box.form?.matches('[data-keeps-ticks]'))
      ticksOf(box.form)[box.checked ? 'add' : 'delete'](box.value);
  }
  showTicks();
});

document.addEventListener('click', ({ target }) => {
  if (!target.matches('[data-unticks]')) return;
  ticksOf(target.form).clear();
  target.form.querySelector('button:not([type])').focus();
  showTicks();
});

document.addEventListener('htmx:after:request', ({ detail: { ctx } }) => {
  const { method, action, body } = ctx.request;
  if (method !== 'POST' || action !== '/messages' || ctx.response.status >= 400) return;
  for (const id of body.getAll('to').flatMap((ids) => ids.split(' '))) {
    for (const ticks of ticksByForm.values()) ticks.delete(id);
  }
});

document.addEventListener('htmx:after:settle', showTicks);
