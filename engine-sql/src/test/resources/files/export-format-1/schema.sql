-- Dovetail export, format 1

CREATE TABLE "../odd ""name""" (
  "select" VARCHAR NOT NULL,
  " a" INTEGER,
  a INTEGER
);
COPY "../odd ""name""" FROM 'tables-713119ffa9a89dc4/table-1.parquet';

CREATE TABLE kinds (
  id INTEGER NOT NULL,
  b BOOLEAN,
  s SMALLINT,
  l BIGINT,
  d DECIMAL(9,2),
  w DECIMAL(38,10),
  r REAL,
  f DOUBLE,
  t VARCHAR,
  day DATE,
  at TIMESTAMP,
  span INTERVAL,
  PRIMARY KEY (id)
);
COPY kinds FROM 'tables-713119ffa9a89dc4/kinds.parquet';

CREATE VIEW a (n) AS SELECT count(*) FROM z;

CREATE VIEW z AS SELECT id FROM kinds WHERE t <> ';';
