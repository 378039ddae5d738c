import { setTimeout } from 'node:timers/promises';
import { runRoutes } from '@millrace/shared/api';
import { type BenchOptions, emptyFolder, millisecondsOf, report, workFolder } from './measure.ts';
import { ordersFile as file, ordersPackage } from './orders.ts';
import { ordersData } from './orders-data.ts';
import { timeRun, untilEnded, withServer } from './server.ts';

/** Cancels the orders flow at moments spread over the first three quarters of its run. */
export async function cancelMidRun({ rows, rounds }: BenchOptions): Promise<void> {
  const folder = emptyFolder('cancel');
  const document = ordersPackage(ordersData(workFolder, rows), folder);
  await withServer(folder, async (call) => {
    const whole = await timeRun(call, file, document);
    const times: number[] = [];
    for (let round = 1; round <= rounds; round++) {
      const { id } = await call(runRoutes.start, { file, document });
      await setTimeout((0.75 * whole * round) / rounds);
      const time = await millisecondsOf(async () => {
        await call(runRoutes.cancel, { id });
        const { status } = await untilEnded(call, id, 20);
        if (status !== 'cancelled') throw new Error(`The run ${status} before it could be cancelled.`);
      });
      times.push(time / 1000);
    }
    const slowest = Math.max(...times);
    report(`The slowest of ${rounds} cancels`, `${slowest.toFixed(2)} s`, { text: 'within 2 s', isMet: slowest <= 2 });
  });
}
