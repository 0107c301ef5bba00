export const POST = () => Response.json({ rejected: [] });
