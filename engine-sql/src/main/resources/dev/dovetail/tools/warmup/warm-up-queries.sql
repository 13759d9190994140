-- The queries that WarmUp runs. They take the common paths through each operator.

SELECT kind, sum(weight), sum(amount), sum(amount * (1 + loss)), sum(amount * (1 - loss) * (2 + loss)), avg(loss), count(*)
  FROM reading WHERE taken < DATE '2006-07-01' - INTERVAL '40' DAY GROUP BY kind ORDER BY kind;
SELECT sum(weight * loss), min(amount), avg(amount) FROM reading
  WHERE taken BETWEEN DATE '2002-01-01' AND DATE '2003-06-01' AND loss > 0.03 AND amount < 70000;
SELECT v.id, v.began, sum(amount) AS total FROM reading r JOIN visit v ON r.visit = v.id JOIN station s ON s.id = v.station
  WHERE s.height < 15 AND r.kind IN ('kind 1', 'kind 3') GROUP BY v.id, v.began ORDER BY total DESC, v.began LIMIT 10;
SELECT z.name, extract(year FROM v.began) AS y, sum(CASE WHEN model LIKE 'model 1%' THEN amount - weight ELSE 0 END) / sum(amount)
  FROM reading r, visit v, station s, zone z
  WHERE r.visit = v.id AND r.station = s.id AND s.zone = z.id AND s.place LIKE '%north 1%' GROUP BY 1, 2 ORDER BY 1, 2 DESC;
SELECT grade, count(*) FROM visit v WHERE began < DATE '2002-01-01'
  AND EXISTS (SELECT * FROM reading r WHERE r.visit = v.id AND taken < checked)
  AND NOT EXISTS (SELECT * FROM reading r WHERE r.visit = v.id AND r.station < v.station) GROUP BY grade;
SELECT visit, sum(weight) FROM reading GROUP BY visit HAVING sum(weight) > 170 ORDER BY 2 DESC LIMIT 50;
SELECT s.id, s.place, s.model, sum(fee) FROM station s JOIN visit v ON v.station = s.id
  WHERE grade <> 'grade 0' GROUP BY s.id, s.place, s.model ORDER BY 4 DESC, 2 LIMIT 20;
SELECT n, count(*) FROM (SELECT s.id, count(r.visit) AS n FROM station s LEFT JOIN reading r ON r.station = s.id
  WHERE s.place NOT LIKE '%th 3%st 7%' GROUP BY s.id) t GROUP BY n ORDER BY 2 DESC;
SELECT model, height, zone, count(DISTINCT v.fee) FROM station s JOIN visit v ON v.station = s.id
  WHERE height IN (1, 4, 9, 16, 25, 36, 49) AND s.id NOT IN (SELECT sensor FROM reading WHERE amount < 90)
  GROUP BY model, height, zone ORDER BY 4 DESC, 1, 2, 3;
SELECT count(*), sum(r.amount) FROM reading r,
  (SELECT station, sensor, max(weight) AS most FROM reading WHERE loss < 0.02 GROUP BY station, sensor) g
  WHERE g.station = r.station AND g.sensor = r.sensor AND r.weight >= 0.5 * most;
SELECT substring(place, 1, 2) AS area, count(*) FROM station
  WHERE substring(place, 1, 2) IN ('11', '23', '35', '47') AND height > (SELECT avg(height) FROM station WHERE place LIKE '1%') GROUP BY 1;
SELECT sum(amount) FROM reading r JOIN station s ON s.id = r.station
  WHERE (model = 'model 5' AND weight < 20 OR model IN ('model 6', 'model 8') AND height > 9)
  AND weight < (SELECT avg(weight) FROM reading o WHERE o.station = s.id);
WITH totals AS (SELECT sensor, sum(amount) AS total FROM reading WHERE taken > DATE '2005-01-01' GROUP BY sensor)
  SELECT sensor, rank() OVER (ORDER BY total DESC) FROM totals WHERE total > (SELECT max(total) * 0.9 FROM totals);
