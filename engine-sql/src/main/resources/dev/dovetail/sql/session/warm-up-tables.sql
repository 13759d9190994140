-- The tables on which WarmUp runs. They have columns of every stored width and encoding.

CREATE TABLE ten AS SELECT * FROM (VALUES (0), (1), (2), (3), (4), (5), (6), (7), (8), (9)) AS v(d);
CREATE VIEW counter AS
  SELECT a.d * 10000 + b.d * 1000 + c.d * 100 + d.d * 10 + e.d AS i FROM ten a, ten b, ten c, ten d, ten e;
CREATE TABLE zone AS SELECT d AS id, 'zone ' || d AS name FROM ten;
CREATE TABLE station AS
  SELECT i + 1 AS id, i * 7 % 10 AS zone, 'model ' || i * 31 % 43 AS model, i * 13 % 50 AS height,
    i * 7919 % 89 + 10 || '-' || i * 613 % 9973 || ' north ' || i % 17 || ' east ' || i AS place
  FROM counter WHERE i < 40000 ORDER BY 1;
CREATE TABLE visit AS
  SELECT i * 3 AS id, i * 7919 % 40000 + 1 AS station, DATE '2001-01-01' + i * 613 % 2003 AS began,
    'grade ' || i * 11 % 7 % 3 AS grade, CAST(i * 37 % 99991 AS DECIMAL(12,2)) AS fee
  FROM counter WHERE i < 50000 ORDER BY 1;
CREATE TABLE reading AS
  SELECT (i + 100000 * d) / 4 * 3 AS visit, CAST(random() * 39999 AS INTEGER) + 1 AS station,
    CAST(random() * 999 AS INTEGER) AS sensor, DATE '2001-01-01' + CAST(random() * 2000 AS INTEGER) AS taken,
    DATE '2001-01-01' + CAST(random() * 2000 AS INTEGER) AS checked, 'kind ' || i * 7 % 11 % 5 AS kind,
    CAST(random() * 90000 AS DECIMAL(12,2)) AS amount, CAST(random() / 10 AS DECIMAL(12,2)) AS loss,
    CAST(random() * 50 AS DECIMAL(12,2)) AS weight
  FROM counter, ten WHERE d < 2 ORDER BY 1;
