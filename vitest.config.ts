import { defineConfig } from 'vitest/config';

const installing = 'server/test/installing.test.ts';

export default defineConfig({
  test: {
    // The default leaves a core idle, and on two cores that is half.
    maxWorkers: '100%',
    // Loading the product anew for each file costs minutes. So no test uses vi.mock, and no helper a top-level hook.
    isolate: false,
    setupFiles: ['vitest.setup.ts'],
    testTimeout: 60_000,
    hookTimeout: 120_000,
    projects: [
      {
        extends: true,
        test: {
          name: 'unit',
          include: ['{shared,server,client}/{src,test}/**/*.test.{ts,tsx}'],
          exclude: [installing],
        },
      },
      // Installing floods the disk, which would hold up any test beside it.
      { extends: true, test: { name: 'installing', include: [installing], sequence: { groupOrder: 1 } } },
    ],
  },
});
