/**
 * `Promise.all` for steps that write. It throws only once every step has ended, since one that outlived its failed
 * transaction would commit on its own. Of several errors, it throws that of the first step.
 */
export async function together<Steps extends readonly unknown[] | []>(steps: Steps) {
  for (const outcome of await Promise.allSettled(steps)) if (outcome.status === "rejected") throw outcome.reason;
  return Promise.all(steps);
}
