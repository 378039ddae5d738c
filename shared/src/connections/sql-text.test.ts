import { expect, test } from 'vitest';
import { countMarkers, postgres, replaceMarkers, sqlite, sqlserver, trimStatement } from './index.ts';

test.each([
  ["SELECT '?', 'it''s ?', \"?\", ? -- ?\n/* ? */, ?", sqlite, 2],
  ['SELECT [a?], `?`, ?', sqlite, 1],
  ['SELECT [a]]?], /* /* ? */ ? */ ?', sqlserver, 1],
  ["SELECT list[?], E'\\'?', $$?$$, $x$ $$ ? $x$, doc ?? 'key'", postgres, 1],
])('%j has markers only in its code', (sql, kind, count) => {
  expect(countMarkers(sql, kind)).toBe(count);
});

test('markers are numbered in order, and a doubled one is a question mark', () => {
  expect(replaceMarkers("? ?? '?' ?", postgres, (index) => `$${index + 1}`)).toBe("$1 ? '?' $2");
});

test('a statement loses its closing semicolon and comment, but nothing inside a string', () => {
  expect(trimStatement("SELECT '; --' ; -- done\n", sqlite)).toBe("SELECT '; --'");
});
