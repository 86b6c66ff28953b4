import { stage } from '../demo/scene.ts';
import { pair } from '../support/browser.ts';
import { answers, button, card, expect, idle, send, test } from './fixtures.ts';

test('the demo says that it is scripted, and its work is real', async ({ page, model }) => {
  const host = await stage(model);
  try {
    await pair(page, host);
    await expect(page.getByRole('status')).toContainText('scripted model');
    await page.locator('.bot-row', { hasText: 'Studio' }).click();
    await button(card(page), 'Allow').click();
    await idle(page);
    expect(host.read('2. Projects/2026-12_Studio-lease/quotes.tar.gz')).toBeDefined();
    await send(page, '아무 말');
    await expect(answers(page).last()).toContainText('대본대로');
    await expect(card(page)).toContainText('+아무 말');
  } finally {
    await host.destroy();
  }
});
