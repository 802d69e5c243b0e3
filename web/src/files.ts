// Files that the user opens, drops or downloads. None of them leaves the browser.

import { button, element } from "./dom";

/** A button that opens a file. One that is dropped on `area` is taken too. */
export function fileOpener(area: HTMLElement, take: (file: File) => void): HTMLElement {
  const input = element("input", { type: "file", hidden: true });
  input.onchange = () => {
    if (input.files?.[0]) take(input.files[0]);
    input.value = "";
  };
  const listener = (event: DragEvent) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    // This comes before the editor, which would insert the file as text.
    event.preventDefault();
    event.stopPropagation();
    area.classList.toggle("is-dropping", event.type === "dragover");
    if (event.type === "drop" && event.dataTransfer.files[0]) take(event.dataTransfer.files[0]);
  };
  for (const type of ["dragover", "dragleave", "drop"] as const) {
    area.addEventListener(type, listener, { capture: true });
  }
  return element(
    "span",
    {},
    input,
    button("Open a file", () => input.click()),
  );
}

/** The bytes of `file`. One of more than `megabytes` is refused. */
export async function bytesOf(file: File, megabytes: number): Promise<Uint8Array> {
  if (file.size > megabytes << 20) {
    throw new Error(`${file.name} is too large: the limit here is ${megabytes} MB`);
  }
  return new Uint8Array(await file.arrayBuffer());
}

export function download(name: string, text: string): void {
  // With this type, a browser saves even HTML and does not run it as a page of this site.
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
