/** Something the person at the command line can fix. It is printed as one line, with no stack. */
export class UserError extends Error {}
