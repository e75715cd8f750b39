// Names the student under the pointer and opens their profile. Thousands of links would be too heavy.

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

document.addEventListener('pointermove', (event) => {
  const map = event.target.closest?.('svg.map');
  if (!map) return;
  const student = studentAt(map, event);
  const pointer = map.querySelector('.pointer');
  map.classList.toggle('pointing', student !== null);
  if (!student) return;
  const across = student.x / map.viewBox.baseVal.width;
  pointer.setAttribute('transform', `translate(${student.x} ${student.y})`);
  pointer.setAttribute('text-anchor', across < 0.25 ? 'start' : across > 0.75 ? 'end' : 'middle');
  pointer.querySelector('text').textContent = student.name;
});

document.addEventListener('click', (event) => {
  const map = event.target.closest('svg.map');
  const student = map && studentAt(map, event);
  if (student) window.htmx.ajax('GET', `/students/${encodeURIComponent(student.id)}`, 'body');
});
