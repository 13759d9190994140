-- What TrainingRun executes. Each kind of statement, operator and file appears once, so that the
-- start-up cache holds its classes. The rows and the results do not matter.
SELECT 1;
SET threads = 2;
CREATE TABLE digits (d INTEGER PRIMARY KEY, word VARCHAR NOT NULL);
INSERT INTO digits VALUES (0, 'zero'), (1, 'one'), (2, 'two'), (3, 'three'), (4, 'four'), (5, 'five');
CREATE TABLE sales AS
SELECT row_number() OVER () AS id, a.d AS shop, a.word || ' ' || b.word AS city,
  DATE '2024-01-01' + c.d * 40 + b.d AS sold, TIMESTAMP '2024-01-01 10:30:00' + INTERVAL '1' DAY * e.d AS seen,
  CAST(c.d * 10.25 + e.d AS DECIMAL(9, 2)) AS amount, CAST(f.d AS DOUBLE) / 7 AS share,
  nullif(g.d, 3) AS rating, b.d > 2 AS paid, 'note ' || CAST(random() AS VARCHAR) AS note
FROM digits a, digits b, digits c, digits e, digits f, digits g;
CREATE VIEW large AS SELECT * FROM sales WHERE amount > 30;
DESCRIBE sales;

COPY sales TO '__TMP__/sales.csv' (HEADER);
COPY sales TO '__TMP__/sales.arrow';
SELECT city, count(*), sum(amount), avg(share), min(sold), max(note) FROM '__TMP__/sales.csv' GROUP BY city ORDER BY city;
SELECT * FROM '__TMP__/sales.csv' WHERE shop = 1 AND city LIKE 't%' LIMIT 5;
SELECT count(*), max(seen) FROM '__TMP__/*.arrow' WHERE paid;
CREATE TABLE copied AS SELECT * FROM sales LIMIT 0;
COPY copied FROM '__TMP__/sales.csv' (HEADER);
UPDATE copied SET amount = amount * 2 WHERE rating IS NULL;
DELETE FROM copied WHERE shop IN (SELECT d FROM digits WHERE word <> 'one');

SELECT shop, city, grouping(city), sum(amount), count(DISTINCT rating), stddev_samp(share), median(amount)
FROM large GROUP BY ROLLUP (shop, city) HAVING count(*) > 1 ORDER BY 1, 2 DESC NULLS LAST LIMIT 10;
SELECT id, rank() OVER (PARTITION BY shop ORDER BY amount DESC), lag(sold) OVER (ORDER BY id),
  sum(amount) OVER (PARTITION BY city ORDER BY id ROWS BETWEEN 2 PRECEDING AND CURRENT ROW),
  avg(amount) OVER (PARTITION BY shop), max(share) OVER (ORDER BY sold)
FROM copied ORDER BY id LIMIT 3;
SELECT upper(city), length(note), substring(city, 1, 3), trim(city), replace(city, 'o', '0'), coalesce(rating, 0),
  round(amount / 3, 1), abs(share), date_trunc('month', sold), extract(year FROM seen), CAST(sold AS VARCHAR),
  CASE WHEN paid AND rating BETWEEN 1 AND 2 THEN 'low' WHEN shop IN (1, 2, 5) OR share > 0.5 THEN city END
FROM sales WHERE regexp_matches(city, '^t.*e$') AND sold >= CAST('2024-02-01' AS DATE) ORDER BY note LIMIT 3;
SELECT city FROM sales UNION SELECT word FROM digits EXCEPT SELECT city FROM copied
INTERSECT SELECT DISTINCT city FROM large ORDER BY 1 LIMIT 3;
WITH totals AS (SELECT shop, sold, sum(amount) AS total FROM sales GROUP BY shop, sold)
SELECT 'above', count(*) FROM totals t WHERE total > (SELECT avg(total) * 1.2 FROM totals u WHERE u.shop = t.shop)
UNION ALL SELECT 'pairs', count(*) FROM totals t FULL JOIN totals u ON t.sold = u.sold AND t.shop = u.shop + 1;
SELECT word, string_agg(DISTINCT city, ', '), sum(amount) FILTER (WHERE paid) / sum(amount)
FROM digits LEFT JOIN copied ON d = rating
WHERE EXISTS (SELECT 1 FROM large WHERE shop = d) OR d NOT IN (SELECT rating FROM sales) GROUP BY word;
EXPLAIN SELECT word, count(*) FROM sales JOIN digits ON shop = d GROUP BY word;
EXPLAIN ANALYZE SELECT word, count(*) FROM sales JOIN digits ON shop < d GROUP BY word;
DROP TABLE copied;

COPY (SELECT * FROM sales LIMIT 100) TO '__TMP__/sales.jsonl';
SELECT * FROM '__TMP__/sales.jsonl' LIMIT 3;
COPY (SELECT * FROM sales LIMIT 3000) TO '__TMP__/sales.parquet';
SELECT city, sum(amount), max(note), min(sold) FROM '__TMP__/sales.parquet' WHERE id > 10 GROUP BY city;

BEGIN;
CREATE TABLE tally (id SERIAL PRIMARY KEY, city VARCHAR UNIQUE, n INTEGER DEFAULT 1 CHECK (n > 0));
INSERT INTO tally (city) VALUES ('one') ON CONFLICT (city) DO UPDATE SET n = tally.n + 1 RETURNING id;
COMMIT;
WITH RECURSIVE steps (n) AS (SELECT * FROM generate_series(1, 2) UNION ALL SELECT n + 2 FROM steps WHERE n < 5)
SELECT n % 2, quantile_cont(n, 0.9) FROM steps GROUP BY ALL QUALIFY row_number() OVER () = 1;
