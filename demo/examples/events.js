for (const toy of document.querySelectorAll('#toys > *')) {
  toy.onpointerenter = () => (toy.outline = true);
  toy.onpointerleave = () => (toy.outline = false);
  toy.onclick = () => {
    toy.color = `hsl(${Math.random() * 360} 55% 45%)`;
  };
}
