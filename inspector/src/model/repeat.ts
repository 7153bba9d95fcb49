/** Runs `work` again and again with a pause between, until the signal aborts. */
export function repeat(
  signal: AbortSignal,
  pauseMs: number,
  work: () => Promise<unknown>,
  onFailure: (error: Error) => void = () => undefined,
): void {
  const once = async (): Promise<void> => {
    try {
      await work();
    } catch (error) {
      if (!signal.aborted) {
        onFailure(error as Error);
      }
    }
    if (!signal.aborted) {
      timer = setTimeout(() => void once(), pauseMs);
    }
  };
  let timer: ReturnType<typeof setTimeout> | undefined;
  signal.addEventListener("abort", () => clearTimeout(timer));
  void once();
}
