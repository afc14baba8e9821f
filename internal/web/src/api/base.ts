/** Where Laneway is served, without a trailing slash: the origin plus any sub-path. */
export const baseUrl = document.baseURI.replace(/\/$/, "");
