// Names the student at the pointer or the arrow keys, and opens their profile. Thousands of links would be too heavy.

const REACH = 24;
const indexes = new WeakMap();

function studentsOn(map) {
  if (!indexes.has(map)) {
    const rows = map.dataset.index.split('\n').map((line) => line.split('\t'));
    indexes.set(
      map,
      rows.map(([x, y, id, name]) => ({ x: Number(x), y: Number(y), id, name })),
    );
  }
  return indexes.get(map);
}

function studentAt(map, { clientX, clientY }) {
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(map.getScreenCTM().inverse());
  const distanceTo = (student) => Math.hypot(student.x - x, student.y - y);
  const nearest = studentsOn(map).reduce((a, b) => (distanceTo(a) <= distanceTo(b) ? a : b));
  return distanceTo(nearest) <= REACH ? nearest : null;
}

const DIRECTIONS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const pointedAt = new WeakMap();
let isTouch = false;

function pointAt(map, student) {
  pointedAt.set(map, student);
  map.classList.toggle('pointing', student !== null);
  if (!student) return;
  const pointer = map.querySelector('.pointer');
  const across = student.x / map.viewBox.baseVal.width;
  pointer.setAttribute('transform', `translate(${student.x} ${student.y})`);
  pointer.setAttribute('text-anchor', across < 0.25 ? 'start' : across > 0.75 ? 'end' : 'middle');
  pointer.querySelector('text').textContent = student.name;
}

function open({ id }) {
  const path = `/students/${encodeURIComponent(id)}`;
  window.htmx.ajax('GET', path, { target: 'body', push: path });
}

/** The nearest student that way, preferring those straight ahead. */
function neighbourOf(map, from, [across, down]) {
  const costOf = ({ x, y }) => {
    const ahead = (x - from.x) * across + (y - from.y) * down;
    const aside = Math.abs((x - from.x) * down + (y - from.y) * across);
    return ahead > 0 ? ahead + 2 * aside : Infinity;
  };
  return studentsOn(map).reduce((a, b) => (costOf(b) < costOf(a) ? b : a), from);
}

document.addEventListener('pointerdown', ({ pointerType }) => (isTouch = pointerType === 'touch'));

document.addEventListener('pointermove', (event) => {
  const map = event.target.closest?.('svg.map');
  if (map && event.pointerType !== 'touch') pointAt(map, studentAt(map, event));
});

document.addEventListener('click', (event) => {
  const map = event.target.closest('svg.map');
  if (!map) return;
  const student = studentAt(map, event);
  // A finger cannot hover, and a phone's map has no names, so the first tap only names.
  if (student && (!isTouch || student === pointedAt.get(map))) open(student);
  else pointAt(map, student);
});

document.addEventListener('keydown', (event) => {
  const { target: map, key, altKey, metaKey } = event;
  if (!map.matches('svg.map') || altKey || metaKey) return;
  const current = pointedAt.get(map);
  if (key === 'Enter' && current) open(current);
  if (!DIRECTIONS[key]) return;
  event.preventDefault();
  const next = current ? neighbourOf(map, current, DIRECTIONS[key]) : studentsOn(map)[0];
  pointAt(map, next);
  document.getElementById('map-said').textContent = next.name;
});
