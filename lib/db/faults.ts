import { Prisma } from "./client";

interface DatabaseFault {
  code?: string;
  cause?: { originalCode?: string };
  meta?: { driverAdapterError?: DatabaseFault };
}

/** Prisma leaves Postgres's code in one of two places, by the kind of call. */
function sqlState(error: unknown): string {
  const fault = error as DatabaseFault | undefined;
  return (fault?.meta?.driverAdapterError ?? fault)?.cause?.originalCode ?? "";
}

/** A deadlock or a serialisation failure: the same transaction can be run again at once. */
export const isConflict = (error: unknown): boolean =>
  ["40001", "40P01"].includes(sqlState(error)) || (error as DatabaseFault | undefined)?.code === "P2034";

const BUG_TYPES = [TypeError, RangeError, SyntaxError, ReferenceError, Prisma.PrismaClientValidationError];
/** Cardinality, data, constraint, syntax and program limit errors. */
const BUG_STATES = /^(21|22|23|42(?!501)|54)/;

/** Whether trying again cannot help. In doubt it may, since senders drop what they are told not to repeat. */
export const isBug = (error: unknown): boolean =>
  BUG_TYPES.some((type) => error instanceof type) || BUG_STATES.test(sqlState(error));
