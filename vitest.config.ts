import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['{shared,server,client}/{src,test}/**/*.test.{ts,tsx}'],
    // The default leaves a core idle, and on two cores that is half.
    maxWorkers: '100%',
    unstubEnvs: true,
    testTimeout: 60_000,
    hookTimeout: 120_000,
  },
});
