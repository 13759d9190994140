CREATE TABLE types (flag BOOLEAN, small SMALLINT, medium INTEGER, large BIGINT, single REAL,
  approximate DOUBLE, price DECIMAL(9, 2), wide DECIMAL(38, 10), note VARCHAR, born DATE,
  seen TIMESTAMP, span INTERVAL);
INSERT INTO types VALUES
  (true, 32767, 2147483647, 9223372036854775807, 1.5, 0.1, 1234567.89,
    1234567890123456789012345678.0123456789, 'a,"b"|日本', DATE '2024-02-29',
    TIMESTAMP '2024-02-29 13:05:00.123456', INTERVAL '1 year 2 months 3 days 04:05:06.5'),
  (false, -32767, -2147483647, -9223372036854775807, -0.25, 1e300, -0.01, -0.0000000001, '',
    DATE '0001-01-01', TIMESTAMP '1969-12-31 23:59:59', INTERVAL '-90' MINUTE),
  (NULL, 0, NULL, NULL, NULL, CAST('NaN' AS DOUBLE), NULL, NULL, NULL, NULL, NULL, NULL),
  (true, NULL, 1, 2, 3, CAST('-Infinity' AS DOUBLE), 4, 5, ' two
lines ', DATE '9999-12-31', TIMESTAMP '2000-01-01 00:00:00', INTERVAL '0' DAY);

-- COPY TO marks the files of these tables, since a reader's guesses would go wrong on them.
CREATE TABLE marked_nulls (id INTEGER, code VARCHAR);
INSERT INTO marked_nulls VALUES (1, '12'), (NULL, NULL), (3, '2020');
CREATE TABLE marked_total (item VARCHAR, amount INTEGER);
INSERT INTO marked_total VALUES ('tea', 2), ('milk', 3), ('Total', 5);
CREATE TABLE marked_column (code VARCHAR);
INSERT INTO marked_column VALUES ('1,5'), (NULL), ('true');

CREATE TABLE plain (id BIGINT, city VARCHAR, amount DECIMAL(18, 3), remark VARCHAR);
INSERT INTO plain VALUES (1, 'Oslo', 1.234, NULL), (2, 'São Paulo', 20, '=1+1'), (3, NULL, NULL, NULL);
