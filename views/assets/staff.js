// A button with aria-expanded shows and hides the element that it controls.
document.addEventListener('click', ({ target }) => {
  const button = target.closest('button[aria-expanded][aria-controls]');
  if (!button) return;
  const panel = document.getElementById(button.getAttribute('aria-controls'));
  panel.hidden = !panel.hidden;
  button.setAttribute('aria-expanded', String(!panel.hidden));
  panel.querySelector('textarea')?.focus();
});

// A checkbox with data-ticks sets every checkbox of that name.
document.addEventListener('change', ({ target }) => {
  if (!target.dataset.ticks) return;
  for (const box of document.getElementsByName(target.dataset.ticks)) box.checked = target.checked;
});
