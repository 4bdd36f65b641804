// A scrolling box in which only the items in sight exist, however many there are. An item keeps its element while it is in
// sight or has the focus, so drawing again never takes the focus away.
class Scroller {
  static MARGIN = 150; // pixels beyond sight, so that Tab finds a next item
  items = [];
  elements = new Map();

  // `create` makes an item's element, and `update` brings that up to date.
  constructor(box, create, update) {
    Object.assign(this, { box, inner: box.firstElementChild, create, update });
    box.onscroll = () => this.draw();
  }

  // Each item has a `key`, a `top` and a `height`. Neither tops nor bottoms descend.
  setItems(items) {
    this.items = items;
    this.byKey = new Map(items.map((item) => [item.key, item]));
    this.inner.style.height = `${items.length ? items.at(-1).top + items.at(-1).height : 0}px`;
  }

  // The index of the first item for which `holds` is true, as it is for all later ones.
  search(holds) {
    let low = 0;
    for (let high = this.items.length; low < high;) {
      const middle = (low + high) >> 1;
      if (holds(this.items[middle])) high = middle;
      else low = middle + 1;
    }
    return low;
  }

  draw() {
    const { scrollTop, clientHeight } = this.box, hadFocus = this.inner.contains(document.activeElement);
    const wanted = !clientHeight ? [] : this.items.slice(this.search((item) => item.top + item.height > scrollTop - Scroller.MARGIN),
      this.search((item) => item.top > scrollTop + clientHeight + Scroller.MARGIN));
    const focused = this.byKey.get([...this.elements].find(([, element]) => element.contains(document.activeElement))?.[0]);
    if (focused && !wanted.includes(focused)) wanted[focused.top < scrollTop ? "unshift" : "push"](focused);
    const elements = new Map(wanted.map((item) => [item.key, this.elements.get(item.key) ?? this.create(item)]));
    for (const [key, element] of this.elements) if (!elements.has(key)) element.remove();
    this.elements = elements;
    let next = this.inner.firstChild;
    for (const item of wanted) {
      const element = elements.get(item.key);
      Object.assign(element.style, { top: `${item.top}px`, height: `${item.height}px` });
      this.update(element, item);
      if (element === next) next = next.nextSibling;
      else this.inner.insertBefore(element, next);
    }
    if (hadFocus && !this.inner.contains(document.activeElement)) this.box.focus({ preventScroll: true });
  }

  // An item that is near comes just into sight, with the headings right above it. One that is far comes to the middle.
  reveal(key) {
    const item = this.byKey.get(key), { scrollTop, clientHeight } = this.box;
    if (item) {
      let first = this.search((other) => other.top >= item.top);
      while (first && !this.items[first - 1].test) first--;
      const least = item.top + item.height - clientHeight, most = Math.max(least, this.items[first].top);
      const nearest = clamp(scrollTop, least, most);
      this.box.scrollTop = Math.abs(nearest - scrollTop) > clientHeight / 2 ? Math.min(most, (least + item.top) / 2) : nearest;
    }
    this.draw();
  }

  focus(key) {
    (this.elements.get(key)?.querySelector("a") ?? this.box).focus({ preventScroll: true });
  }
}
