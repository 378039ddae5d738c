import { defineConfig } from '@playwright/test';
import { findTestChromium } from './e2e/support/chromium.ts';

export default defineConfig({
  testDir: 'e2e',
  globalSetup: './e2e/support/chromium.ts',
  forbidOnly: process.env.CI === 'true',
  // Each test has a workspace and a server of its own.
  fullyParallel: true,
  workers: 2,
  timeout: 90_000,
  expect: { timeout: 15_000 },
  reporter: 'list',
  use: {
    viewport: { width: 1280, height: 720 },
    actionTimeout: 15_000,
    launchOptions: { executablePath: findTestChromium() },
    screenshot: 'only-on-failure',
  },
});
