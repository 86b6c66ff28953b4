import { defineConfig } from '@playwright/test';
import { DESKTOP, launchOptions } from './support/browser.ts';

export default defineConfig({
  testDir: 'tests',
  fullyParallel: true,
  workers: 2,
  forbidOnly: Boolean(process.env.CI),
  timeout: 90_000,
  expect: { timeout: 15_000 },
  reporter: 'list',
  // A test that is about the service worker allows it; in the others it would hide requests from the test.
  use: { ...DESKTOP, serviceWorkers: 'block', launchOptions, actionTimeout: 15_000, screenshot: 'only-on-failure' },
});
