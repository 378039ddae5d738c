import fc from 'fast-check';
import { expect, test } from 'vitest';
import { escapeCharacters, unescapeCharacters } from './characters.ts';

test('any delimiter survives being shown in a text box', () => {
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom('\t', '\n', '\r', '\\', 't', 'n', '|') }), (text) => {
      const shown = escapeCharacters(text);
      expect(shown).not.toMatch(/[\t\n\r]/);
      expect(unescapeCharacters(shown)).toBe(text);
    }),
  );
});

test('a lone backslash is a backslash', () => {
  expect(unescapeCharacters('\\|\\t')).toBe('\\|\t');
});
