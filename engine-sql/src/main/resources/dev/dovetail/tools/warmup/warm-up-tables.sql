-- The tables on which WarmUp runs. They have columns of every stored width and encoding. They are
-- made while the engine is still cold, so by integer arithmetic and joins, and with little text.

CREATE TABLE ten AS SELECT * FROM (VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)) AS v(d);
CREATE TABLE counter AS
  SELECT a.d * 10000 + b.d * 1000 + c.d * 100 + d.d * 10 + e.d AS i FROM ten a, ten b, ten c, ten d, ten e
  WHERE a.d < 5 ORDER BY 1;
CREATE TABLE word AS SELECT i AS n, 'model ' || i AS model, 'grade ' || i % 3 AS grade, 'kind ' || i % 5 AS kind,
    i + 10 || '-' || i * 613 || ' north ' || i % 17 AS street
  FROM counter WHERE i < 200;
CREATE TABLE zone AS SELECT d AS id, 'zone ' || d AS name FROM ten;
CREATE TABLE station AS
  SELECT i + 1 AS id, i * 7 % 10 AS zone, a.model, i * 13 % 50 AS height, a.street || ' east ' || b.street AS place
  FROM counter, word a, word b WHERE i < 40000 AND a.n = i % 200 AND b.n = i / 200;
CREATE TABLE visit AS
  SELECT i * 3 AS id, i * 7919 % 40000 + 1 AS station, DATE '2001-01-01' + i * 613 % 2003 AS began, grade,
    i * 37 % 99991 * 1.00 AS fee
  FROM counter JOIN word ON n = i * 11 % 7;
CREATE TABLE reading AS
  SELECT i * 3 AS visit, r % 40000 + 1 AS station, r % 999 AS sensor, DATE '2001-01-01' + r % 2003 AS taken,
    DATE '2001-01-01' + r % 1999 AS checked, kind, r % 90001 * 1.00 AS amount, r % 11 * 0.01 AS loss,
    r % 4999 * 0.01 AS weight
  FROM (SELECT i, (4 * i + d) * 7919 % 46337 * (i % 40009 + d) AS r FROM counter, ten WHERE d < 4) scattered
  JOIN word ON n = r % 5;
