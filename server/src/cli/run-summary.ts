import { dataFlowIds, graphOf, type PackageDocument, type Task } from '@millrace/shared/document';
import { leftOutPhrase, type Run, recordedId } from '@millrace/shared/runs';
import { hasErrors, type Span, spansIn, timesOf } from '@millrace/shared/runs/timeline';
import { formatCount } from '@millrace/shared/wording';
import type { Secrets } from '../events/secrets.ts';
import { printableLine, seconds } from './output.ts';

/** Each path that was counted, from the sources on. */
const pathCounts = ({ rowCounts }: Run, document: PackageDocument): { rows: number; label: string }[] =>
  dataFlowIds(document).flatMap((taskId) => {
    const task = document.tasks[taskId] as Task;
    const graph = graphOf(task);
    const paths = graph.order.flatMap((id) => graph.pathsAt('output', id));
    return paths.flatMap(({ id, from, to }) => {
      const port = from.port === 'Output' ? '' : ` (${from.port})`;
      const label = `${task.components[from.component]?.name}${port} → ${task.components[to.component]?.name}`;
      const rows = rowCounts[id];
      return rows === undefined ? [] : { rows, label };
    });
  });

/** A line for each path of the package, and for each component of those that it called. */
export function rowLines(run: Run, document: PackageDocument): string[] {
  const called = Object.values(run.components).flatMap(({ package: file, name, rows }) =>
    file === undefined || rows === undefined ? [] : { rows, label: `${name} in ${file}` },
  );
  const counts = [...pathCounts(run, document), ...called];
  const width = Math.max(...counts.map(({ rows }) => formatCount(rows).length));
  return counts.map(({ rows, label }) => `  ${formatCount(rows).padStart(width)}  ${label}`);
}

const row = (state: string, time: string, depth: number, text: string): string =>
  `  ${state.padEnd(9)} ${time.padStart(8)}  ${'  '.repeat(depth)}${text}`;

/** The first turns of a loop that had errors, each with its first. */
function turnLines({ turns }: Span, depth: number, secrets: Secrets): string[] {
  const listed = turns?.spans.filter(hasErrors) ?? [];
  const more = (turns?.withErrors ?? 0) - listed.length;
  return [
    ...listed.map(({ state, name, error, startedAt, endedAt = startedAt }) => {
      const text = printableLine(secrets.redact(error ? `${name}: ${error}` : name));
      return row(state === 'succeeded' ? 'handled' : state, seconds(endedAt - startedAt), depth, text);
    }),
    ...(more > 0 ? [row('', '', depth, `and ${formatCount(more)} more with errors`)] : []),
  ];
}

/** A line for each task, unless the package is only one. A failure is told in full elsewhere. */
export function taskLines({ tasks, error, warnings }: Run, timeline: Span | undefined, secrets: Secrets): string[] {
  const entries = Object.entries(tasks);
  const loops = (timeline ? spansIn(timeline) : []).filter(({ turns }) => turns);
  return (entries.length > 1 ? entries : []).flatMap(([id, task]) => {
    const { name, depth, state, starts, milliseconds, message } = task;
    const isTold = message === undefined || [error, ...warnings].some((each) => each?.message === message);
    const notes = [timesOf(task), !isTold && secrets.redact(message)].filter(Boolean).join(', ');
    const loop = loops.findLast(({ at }) => recordedId(at, String(at.at(-1))) === id);
    return [
      row(state, starts > 0 ? seconds(milliseconds) : '', depth, `${name}${notes && ` (${notes})`}`),
      ...(loop ? turnLines(loop, depth + 1, secrets) : []),
    ];
  });
}

/** A line for each kind of row that went nowhere, with the first of those whose text was kept. */
export const leftOutLines = ({ leftOut }: Run): string[] =>
  leftOut.flatMap((entry) => [
    `  ${entry.name} ${leftOutPhrase(entry)}.`,
    ...(entry.samples ?? []).slice(0, 5).map(({ source, text }) => `    ${source}: ${printableLine(text)}`),
  ]);
