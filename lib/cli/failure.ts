/** Bad usage or unreadable input. Its message is for the user, and the command exits with 2. */
export class Failure extends Error {}

export const EXIT_MISMATCH = 1;
export const EXIT_FAILURE = 2;

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The failure for whatever a format's library threw. */
export function damaged(format: string, cause: unknown): Failure {
  if (cause instanceof Failure) return cause;
  return new Failure(`This ${format} file is truncated or damaged (${messageOf(cause)}).`);
}

/** Loads an optional dependency, or says how to install it. */
export async function optional<Module>(name: string, load: () => Promise<Module>): Promise<Module> {
  try {
    return await load();
  } catch (error) {
    const [reason] = messageOf(error).split('\n');
    throw new Failure(`This file needs the package ${name}, which did not load (${reason}). Run: npm install ${name}`);
  }
}
