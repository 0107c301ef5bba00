export const SESSION_COOKIE = "shufflewatch_session";
