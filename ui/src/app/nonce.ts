/** What the content security policy wants on each style element. The server puts it into the page. */
export const nonce = document.querySelector<HTMLElement>("meta[property=csp-nonce]")?.nonce ?? "";

// Where the library that locks scrolling behind a dialog looks for it.
Object.assign(window, { __webpack_nonce__: nonce });
