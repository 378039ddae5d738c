import { expect, test } from 'vitest';
import { Secrets } from './secrets.ts';

test('a secret that holds another is hidden whole', () => {
  const secrets = new Secrets();
  for (const secret of ['lantern', 'lantern-2026']) secrets.add(secret);
  expect(secrets.redact('tried lantern-2026, then lantern')).toBe('tried ***, then ***');
});
