/** A custom field's value as a list of texts: one for each chosen option, one for any other value, and none for none. */
export const textsOf = (value: unknown): string[] => [value ?? []].flat().map(String);
