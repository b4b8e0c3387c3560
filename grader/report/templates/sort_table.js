// A click on a heading of the students' table sorts it by that column, and a second click reverses the order.
const collator = new Intl.Collator('en', {numeric: true});
const compareScores = (a, b) => parseFloat(a || -1) - parseFloat(b || -1);

function sortBy(heading) {
  const sign = heading.ariaSort == 'ascending' ? -1 : 1;
  for (const other of heading.parentNode.cells) other.ariaSort = null;
  heading.ariaSort = sign > 0 ? 'ascending' : 'descending';

  const compare = heading.textContent == 'score' ? compareScores : collator.compare;
  const text = row => row.cells[heading.cellIndex].textContent;
  const body = heading.closest('table').tBodies[0];
  body.replaceChildren(...[...body.rows].sort((a, b) => sign * compare(text(a), text(b))));
}

for (const button of document.querySelectorAll('#students th button')) button.onclick = () => sortBy(button.parentNode);
