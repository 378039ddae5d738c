export const configurationSettings = {};
