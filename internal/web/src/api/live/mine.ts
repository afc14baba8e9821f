/** For what no frame reports, such as the boards that are open to join. A hidden tab does not ask. */
export const whileOnScreen = { refetchInterval: 3_000, refetchOnWindowFocus: true } as const;
