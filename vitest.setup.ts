import { afterEach, vi } from 'vitest';

// Vitest's own settings for this act only before a test, so a file's last stubs would reach the loading of the next.
afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});
