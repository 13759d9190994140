CREATE TABLE customer (id INTEGER PRIMARY KEY, name VARCHAR NOT NULL, city VARCHAR);
INSERT INTO customer VALUES (1, 'Ada', 'Oslo'), (2, 'Ben', 'Oslo'), (3, 'Cy', NULL), (4, 'Ada', 'Rome');
CREATE TABLE orders (id INTEGER PRIMARY KEY, buyer INTEGER, amount INTEGER NOT NULL, items INTEGER);
INSERT INTO orders VALUES (10, 1, 50, 5), (11, 1, 20, 1), (12, 2, 50, NULL), (13, NULL, 70, 0), (14, 9, 10, 0);
CREATE TABLE digit (d INTEGER);
INSERT INTO digit VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9);
CREATE TABLE visit AS SELECT (x.d + y.d + z.d) % 3 + 1 AS visitor, 100 * x.d + 10 * y.d + z.d AS page FROM digit x, digit y, digit z;
CREATE TABLE article AS SELECT page AS id, 'Title ' || page AS title, page % 7 AS section FROM visit WHERE page % 10 <> 9 ORDER BY page;
