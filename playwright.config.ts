import { defineConfig } from '@playwright/test';
import { findChromium } from './e2e/support/chromium.ts';

export default defineConfig({
  testDir: 'e2e',
  globalSetup: './e2e/support/chromium.ts',
  forbidOnly: process.env.CI === 'true',
  workers: 1,
  timeout: 90_000,
  expect: { timeout: 15_000 },
  reporter: 'list',
  use: {
    viewport: { width: 1280, height: 720 },
    actionTimeout: 15_000,
    launchOptions: { executablePath: findChromium() },
    screenshot: 'only-on-failure',
  },
});
