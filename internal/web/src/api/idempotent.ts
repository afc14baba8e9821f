// crypto.randomUUID is missing on plain HTTP, where many private servers run.
export const newIdempotencyKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
