import type { Answers, Question } from './service.ts';

/** One worker serves every script, since each question carries all that it is about. */
const worker = new Worker(new URL('./worker.ts', import.meta.url), { type: 'module' });

export function ask<Topic extends keyof Answers>(
  topic: Topic,
  question: Question,
): Promise<ReturnType<Answers[Topic]>> {
  const { port1, port2 } = new MessageChannel();
  worker.postMessage({ topic, question }, [port2]);
  return new Promise((resolve, reject) => {
    port1.onmessage = ({ data }) => {
      port1.close();
      if ('error' in data) reject(data.error);
      else resolve(data.answer);
    };
  });
}
