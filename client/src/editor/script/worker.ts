import { type Answers, answers, type Question } from './service.ts';

addEventListener('message', ({ data, ports: [port] }: MessageEvent<{ topic: keyof Answers; question: Question }>) => {
  try {
    port?.postMessage({ answer: answers[data.topic](data.question) });
  } catch (error) {
    port?.postMessage({ error });
  }
});
