/** A failure that the user can mend. Its message names the thing, the cause and the way out, and holds no secret. */
export class UserError extends Error {}

/** The server could not be reached, or refused the login: nothing is known about the table or query. */
export class ConnectionError extends UserError {}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
