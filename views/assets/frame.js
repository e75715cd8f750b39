// Kith's dealings with the Canvas page around it.

const isFramed = window.parent !== window;

function tellCanvas(message) {
  (window.opener ?? window.parent).postMessage(message, '*');
}

const LEAST_HEIGHT = 320;

// The root's own box, unlike its scroll height, also shrinks with the content.
function reportHeight() {
  const { height } = document.documentElement.getBoundingClientRect();
  tellCanvas({ subject: 'lti.frameResize', height: Math.max(LEAST_HEIGHT, Math.ceil(height) + 1) });
}

if (isFramed && !document.getElementById('relay')) {
  new ResizeObserver(reportHeight).observe(document.documentElement);
}

document.getElementById('relaunch')?.toggleAttribute('hidden', !isFramed);

document.addEventListener('click', ({ target }) => {
  const link = target.closest('a[href]');
  if (link && !link.target && link.origin !== location.origin) link.target = '_top';
  if (target.id === 'close-registration') tellCanvas({ subject: 'org.imsglobal.lti.close' });
  if (target.id === 'relaunch') {
    const data = JSON.parse(target.dataset.relaunch);
    tellCanvas({ subject: 'requestFullWindowLaunch', data });
  }
});
