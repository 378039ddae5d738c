import { expect, test } from 'vitest';
import { onEveryDatabase } from './targets.ts';

onEveryDatabase((database) => {
  test.each(['CASCADE', 'SET NULL'])('replacing a table spares one that refers to it ON DELETE %s', async (action) => {
    const parent = await database.table('id int PRIMARY KEY', 'Parent "?');
    const child = await database.table(`id int, "of?" int REFERENCES ${parent.sql} (id) ON DELETE ${action}`, 'child');
    await database.load(parent, [['1']]);
    await database.load(child, [['7', '1']]);
    await expect(database.load(parent, [['1']], { mode: 'replace' })).rejects.toThrow(
      `${child.table.name}, through the ON DELETE action of its foreign key of?.`,
    );
    expect(await database.rows(child)).toEqual([['7', '1']]);

    await database.load(child, [['7', null]], { mode: 'replace' });
    await database.load(parent, [['2']], { mode: 'replace' });
    expect(await database.rows(parent)).toEqual([['2']]);
  });
});
