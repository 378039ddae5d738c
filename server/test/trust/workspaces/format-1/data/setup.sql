CREATE TABLE known (id INTEGER, grp VARCHAR(5), qty VARCHAR(5));
INSERT INTO known VALUES (1, 'a', '10'), (2, 'a', '11'), (3, 'b', '6');
CREATE TABLE loaded (id INTEGER, grp TEXT NOT NULL, qty INTEGER);
CREATE TABLE commanded (grp TEXT NOT NULL);
CREATE TABLE journal (entry TEXT);
