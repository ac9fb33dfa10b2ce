import { useEffect, useState } from "preact/hooks";

/** Asks again and again while the component is shown, and at once when `key` changes. */
export function usePolled<T>(ask: () => Promise<T>, key: string, pauseMs: number): T | null {
  const [answer, setAnswer] = useState<T | null>(null);
  useEffect(() => {
    let isWanted = true;
    let timer = 0;
    const poll = async () => {
      const next = document.hidden ? null : await ask().catch(() => null); // the frame loop reports outages
      if (!isWanted) return;
      if (next) setAnswer(next);
      timer = setTimeout(poll, pauseMs);
    };
    poll();
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [key]);
  return answer;
}
