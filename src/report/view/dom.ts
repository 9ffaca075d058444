export type Child = Node | string | false | null | undefined;

/** Makes an element. A string child becomes a text node, so nothing that a user wrote is ever parsed. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  for (const child of children) if (child) element.append(child);
  return element;
}

export function button(label: string, onclick: () => void, className = ""): HTMLButtonElement {
  return h("button", { type: "button", className, onclick }, label);
}

let switches = 0;

/** A row of radio buttons, so the arrow keys work. */
export function radioSwitch(
  name: string,
  labels: string[],
  chosen: number,
  onChoose: (index: number) => void,
): HTMLElement {
  const group = `switch-${switches++}`;
  const options = labels.map((label, index) =>
    h(
      "label",
      {},
      h("input", { type: "radio", name: group, checked: index === chosen, onchange: () => onChoose(index) }),
      h("span", {}, label),
    ),
  );
  return h("div", { className: "switch", role: "radiogroup", ariaLabel: name }, ...options);
}

/** Calls `redraw` when the element gets another width, other than none. */
export function onResize(element: HTMLElement, redraw: () => void): void {
  let width = 0;
  new ResizeObserver(() =>
    requestAnimationFrame(() => {
      if (element.clientWidth > 0 && element.clientWidth !== width) redraw();
      width = element.clientWidth;
    }),
  ).observe(element);
}
