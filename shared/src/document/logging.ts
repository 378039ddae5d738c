/** What a task, or the package, has logged. */
export const loggingSettings = {};

export const logProviderSettings = {};
