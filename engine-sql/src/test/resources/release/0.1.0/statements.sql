-- Each form of statement, and each option of the file formats. __TMP__ is an empty folder.
CREATE TEMPORARY TABLE IF NOT EXISTS t (a INTEGER NOT NULL, b VARCHAR, PRIMARY KEY (a));
CREATE OR REPLACE TABLE u (a, b) AS VALUES (1, 'x'), (2, 'y');
CREATE OR REPLACE VIEW v (c) AS SELECT a FROM main.u;
CREATE INDEX i ON t (a);
DROP INDEX i;
INSERT INTO t (a, b) SELECT * FROM public.u;
UPDATE t x SET b = 'z' WHERE x.a = 1;
DELETE FROM t x WHERE x.a = 2;
TRUNCATE t;
SET threads TO 1;
RESET threads;
SHOW threads;
DESCRIBE v;
EXPLAIN (ANALYZE, COSTS, PASSES, REFUSED, FORMAT TEXT) SELECT * FROM v;
EXPLAIN DELETE FROM t;
WITH w (a) AS MATERIALIZED (SELECT DISTINCT TOP 1 a FROM u) SELECT * FROM w NATURAL JOIN u;
SELECT * FROM u RIGHT SEMI JOIN v ON a = c ORDER BY 1 DESC NULLS LAST FETCH FIRST 1 ROWS ONLY;
SELECT * FROM u ANTI JOIN v ON a = c, LATERAL (SELECT a + 1) n LIMIT 1 OFFSET 1;
SELECT GROUPING(a, b), count(*) FILTER (WHERE a > 1) FROM u GROUP BY ROLLUP (a), CUBE (b);
SELECT coalesce(b, ''), sum(a) OVER w FROM u WINDOW w AS (ORDER BY a ROWS 1 PRECEDING);
COPY u (a, b) TO '__TMP__/u.txt'
  (FORMAT csv, DELIMITER ';', HEADER true, QUOTE '"', NULL 'NA', ESCAPE_FORMULAS true);
COPY (SELECT * FROM u) TO '__TMP__/u.data' (FORMAT arrow);
COPY u TO '__TMP__/u.jsonl';
COPY u TO '__TMP__/u.ndjson.gz' (FORMAT json);
COPY t (a, b) FROM '__TMP__/u.txt' (FORMAT csv, DELIMITER ';', HEADER true, QUOTE '"',
  ESCAPE '"', NULL 'NA', ENCODING 'UTF-8', SKIP 0, SKIP_UNITS false, SKIP_FOOTER 0,
  DECIMAL_SEPARATOR ',', DATEFORMAT 'DMY', SERIAL_DATES false, TRIM true, SKIP_EMPTY_ROWS true);
SELECT * FROM read_csv('__TMP__/*.txt', delim = ';', nullstr = 'NA', all_varchar = true);
SELECT * FROM read_csv('__TMP__/u.txt', sep = ';', timestampformat = '%d/%m/%Y');
SELECT * FROM read_arrow('__TMP__/u.data');
SELECT make_timestamp(2020, 1, 2, 3, 4, 5.5);
DROP VIEW IF EXISTS v;
DROP TABLE t, u;
