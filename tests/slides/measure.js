// What is wrong with the slide that is showing, as the room sees it.
() => {
  const slide = document.querySelector("section:not([hidden])");
  const faults = [];
  const sizes = [];
  const outside = (box, frame) =>
    box.left < frame.left - 2 || box.right > frame.right + 2 ||
    box.top < frame.top - 2 || box.bottom > frame.bottom + 2;
  const size = (element) => parseFloat(getComputedStyle(element).fontSize);
  const words = (root) => {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    const found = [];
    while (walker.nextNode()) if (walker.currentNode.data.trim()) found.push(walker.currentNode);
    return found;
  };

  const room = new DOMRect(0, 0, innerWidth, slide.querySelector("footer").getBoundingClientRect().top);
  for (const text of words(slide)) {
    const range = document.createRange();
    range.selectNodeContents(text);
    const box = range.getBoundingClientRect();
    if (!box.width) continue;
    sizes.push(size(text.parentElement));
    const footer = text.parentElement.closest("footer");
    const frames = [footer ? footer.getBoundingClientRect() : room];
    for (let each = text.parentElement; each !== slide; each = each.parentElement) {
      if (getComputedStyle(each).overflow !== "visible") frames.push(each.getBoundingClientRect());
    }
    if (frames.some((frame) => outside(box, frame))) faults.push(`clipped: ${text.data}`);
  }

  for (const image of slide.querySelectorAll("img")) {
    const box = image.getBoundingClientRect();
    if (!image.naturalWidth || outside(box, room)) faults.push(`clipped: ${image.alt}`);
    if (!image.src.startsWith("data:image/svg")) continue;
    // The text of a picture can be measured only in a copy that is part of the page.
    const copy = document.body.appendChild(document.createElement("div"));
    copy.attachShadow({ mode: "open" }).innerHTML = atob(image.src.split(",")[1]);
    for (const text of words(copy.shadowRoot).filter((each) => each.parentElement.closest("text"))) {
      sizes.push((size(text.parentElement) * box.width) / image.naturalWidth);
    }
    copy.remove();
  }

  const prose = [...slide.querySelectorAll("article > p")].filter((p) => p.textContent.trim());
  if (prose.some((p) => size(p) < 26)) faults.push("prose under 26 pixels");
  if (Math.min(...sizes) < 18) faults.push(`text of ${Math.min(...sizes)} pixels`);
  return { id: slide.dataset.id, faults };
}
