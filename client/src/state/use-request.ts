import { useEffect, useEffectEvent, useState } from 'react';
import { messageOf } from './api.ts';

interface Reply<Value> {
  readonly value?: Value;
  readonly error?: string;
}

/** Asks the server each time `key` changes, and not while it is undefined. The last reply stands until the next. */
export function useRequest<Value>(
  key: string | undefined,
  request: (signal: AbortSignal) => Promise<Value>,
): Reply<Value> & { readonly isPending: boolean } {
  const [reply, setReply] = useState<Reply<Value> & { key?: string }>({});
  const send = useEffectEvent(request);
  useEffect(() => {
    if (key === undefined) return;
    const controller = new AbortController();
    const settle = (settled: Reply<Value>): void => {
      if (!controller.signal.aborted) setReply({ ...settled, key });
    };
    send(controller.signal).then(
      (value) => settle({ value }),
      (error: unknown) => settle({ error: messageOf(error) }),
    );
    return () => controller.abort();
  }, [key]);
  return key === undefined ? { isPending: false } : { ...reply, isPending: reply.key !== key };
}

/** The same, but it asks again and again while `isLive`, and after a failure until there is a reply. */
export function usePolling<Value>(
  key: string | undefined,
  isLive: boolean,
  request: (signal: AbortSignal) => Promise<Value>,
): Reply<Value> {
  const [round, setRound] = useState(0);
  const { value, error, isPending } = useRequest(key && `${key} ${isLive} ${round}`, request);
  const [last, setLast] = useState(value);
  if (value !== undefined && value !== last) setLast(value);
  useEffect(() => {
    if (key === undefined || isPending || (!isLive && !error)) return;
    const timer = setTimeout(setRound, error ? 2000 : 500, round + 1);
    return () => clearTimeout(timer);
  }, [key, isPending, isLive, error, round]);
  return { value: key === undefined ? undefined : last, error };
}

interface Action {
  /** The name of the work in hand. */
  readonly busy?: string;
  readonly error?: string;
  run(name: string, work: () => Promise<unknown>): void;
}

/** For buttons that call the server. A failure's message is kept until the next run. */
export function useAction(): Action {
  const [state, setState] = useState<Omit<Action, 'run'>>({});
  return {
    ...state,
    run(busy, work) {
      setState({ busy });
      work().then(
        () => setState({}),
        (error: unknown) => setState({ error: messageOf(error) }),
      );
    },
  };
}
