import { readFileSync } from 'node:fs';
import { datePartNames, expressionFunctions } from '@millrace/shared/expressions';
import { typeKinds } from '@millrace/shared/types';
import { expect, test } from 'vitest';

const page = (name) => readFileSync(`docs/${name}.md`, 'utf8');

test('the manual lists the functions of the table, and no others', () => {
  const rows = page('expressions').match(/^\| [\w ]+ \| `[A-Z]+\(.*$/gm);
  expect(rows).toEqual(
    expressionFunctions.map(({ category, signature, help }) => `| ${category} | \`${signature}\` | ${help} |`),
  );
});

test('the manual names every date part and every type', () => {
  expect(datePartNames.filter((name) => !page('expressions').includes(`| \`"${name}"\` |`))).toEqual([]);
  const listed = page('types')
    .split('\n## ')[0]
    .match(/DT_\w+/g);
  expect(new Set(listed)).toEqual(new Set(typeKinds));
});
