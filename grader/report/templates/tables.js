// Lets each table of grades be sorted and filtered. The controls are made here, so a browser without scripts shows none.
const collator = new Intl.Collator('en', {numeric: true});
const numberIn = text => isNaN(parseFloat(text)) ? -1 : parseFloat(text);
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

// A second click on a heading reverses the order.
function sortBy(heading) {
  const sign = heading.getAttribute('aria-sort') == 'ascending' ? -1 : 1;
  for (const other of heading.parentNode.cells) other.removeAttribute('aria-sort');
  heading.setAttribute('aria-sort', sign > 0 ? 'ascending' : 'descending');

  const compare = 'numbers' in heading.dataset ? (a, b) => numberIn(a) - numberIn(b) : collator.compare;
  const text = row => row.cells[heading.cellIndex].textContent;
  const body = heading.closest('table').tBodies[0];
  body.replaceChildren(...[...body.rows].sort((a, b) => sign * compare(text(a), text(b))));
}

function addFilter(table) {
  const words = element('input', {type: 'search', placeholder: 'Search', ariaLabel: 'Search this table'});
  const status = element('select', {ariaLabel: 'Status'}), count = element('output', {className: 'soft'});
  status.add(new Option('any status', ''));
  for (const name of ['pass', 'fail', 'unjudged', 'missing', 'excused']) status.add(new Option(name));
  const form = element('div', {className: 'filter'});
  form.append(words, status, count);
  form.oninput = () => {
    const rows = [...table.tBodies[0].rows], wanted = words.value.trim().toLowerCase();
    for (const row of rows) {
      row.hidden = !row.textContent.toLowerCase().includes(wanted) ||
                   (status.value != '' && !row.querySelector('.' + status.value));
    }
    count.value = `${rows.filter(row => !row.hidden).length} of ${rows.length}`;
  };
  table.parentNode.before(form);
}

for (const table of document.querySelectorAll('table.grades')) {
  addFilter(table);
  for (const heading of table.tHead.rows[0].cells)
    heading.replaceChildren(element('button', {textContent: heading.textContent, onclick: () => sortBy(heading)}));
}
