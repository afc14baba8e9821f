/** Where Laneway is served, without a trailing slash: the origin plus any sub-path. */
export const baseUrl = document.baseURI.replace(/\/$/, "");

export const socketUrl = `${baseUrl.replace(/^http/, "ws")}/api/v1/ws`;
