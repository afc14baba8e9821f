const url = (path: string) => `${document.baseURI}api/v1/${path}`;

// A cookie signs these requests in, so they work in an image or a link.
export const contentUrl = (id: number) => url(`attachments/${id}/content`);
export const downloadUrl = (id: number) => `${contentUrl(id)}?download=true`;
export const thumbnailUrl = (id: number) => url(`attachments/${id}/thumbnail`);
export const pictureUrl = (id: number) => url(`pictures/${id}`);

/** Whether an address in Markdown is that of an attachment, or of an upload that will become one. */
export const isFileAddress = (address: string) => /^(attachment:\d{1,15}|upload:\d+(?:-\d+){3})$/.test(address);

export const addressOf = ({ id }: { id: number }) => `attachment:${id}`;

export const idIn = (address: string) => Number(/^attachment:(\d+)$/.exec(address)?.[1]) || undefined;
