// A button with aria-expanded shows and hides the element that it controls.
document.addEventListener('click', ({ target }) => {
  const button = target.closest('button[aria-expanded][aria-controls]');
  if (!button) return;
  const panel = document.getElementById(button.getAttribute('aria-controls'));
  panel.hidden = !panel.hidden;
  button.setAttribute('aria-expanded', String(!panel.hidden));
  panel.querySelector('textarea')?.focus();
});

// A button with data-copies copies that field. A frame may not be allowed the newer clipboard.
document.addEventListener('click', ({ target }) => {
  if (!target.dataset?.copies) return;
  document.getElementById(target.dataset.copies).select();
  const copied = document.execCommand('copy');
  target.nextElementSibling.textContent = copied ? 'Copied.' : 'It is selected: now copy it.';
});
