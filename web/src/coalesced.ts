/**
 * Wraps `work` so that all calls made while it runs come to just one more run, after that one.
 * Each call resolves when there is nothing more to run.
 */
export function coalesced(work: () => Promise<void>): () => Promise<void> {
  let running: Promise<void> | undefined;
  let isWanted = false;
  const drain = async () => {
    try {
      while (isWanted) {
        isWanted = false;
        await work();
      }
    } finally {
      running = undefined;
    }
  };
  return () => {
    isWanted = true;
    running ??= drain();
    return running;
  };
}
