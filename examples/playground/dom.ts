// Users' text reaches the page only through these, as text nodes, and as values in a spec.
export const byId = <T extends HTMLElement = HTMLInputElement>(id: string): T =>
  document.getElementById(id) as T;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}
