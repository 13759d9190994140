-- Q1. A selective semi join, written last.
SELECT sum(big.v + mid.v) AS total
FROM big JOIN mid ON big.k = mid.k
WHERE EXISTS (SELECT 1 FROM tiny WHERE tiny.k = big.k);

-- Q2. Under which tags is music played in countries for which its label has no licence?
SELECT tag.name, count(*) AS plays, sum(play.seconds) AS seconds
FROM play
JOIN track ON track.id = play.track_id
JOIN artist ON artist.id = track.artist_id
JOIN artist_tag ON artist_tag.artist_id = artist.id
JOIN tag ON tag.id = artist_tag.tag_id
WHERE NOT EXISTS (
  SELECT 1 FROM licence
  WHERE licence.label_id = artist.label_id AND licence.country_id = play.country_id)
GROUP BY tag.name
ORDER BY plays DESC, tag.name
LIMIT 20;

-- Q3. How long do fans listen to the artists who tour each country?
SELECT country.name, sum(play.seconds) AS seconds
FROM play
JOIN track ON track.id = play.track_id
JOIN fan ON fan.person_id = play.person_id AND fan.artist_id = track.artist_id
JOIN concert ON concert.artist_id = track.artist_id
JOIN city ON city.id = concert.city_id
JOIN country ON country.id = city.country_id
GROUP BY country.name
ORDER BY seconds DESC, country.name;

-- Q4. Whose work is heard most in an album's first week?
SELECT credit.person_id, sum(play.seconds) AS seconds
FROM album
JOIN credit ON credit.album_id = album.id
JOIN track ON track.album_id = album.id
JOIN play ON play.track_id = track.id
WHERE play.day >= album.released AND play.day < album.released + 7
GROUP BY credit.person_id
ORDER BY seconds DESC, credit.person_id
LIMIT 20;

-- Q5. Under which tags do people buy tickets for a concert in their own city, by an artist they are a fan of?
SELECT tag.name, count(*) AS tickets, sum(ticket.price) AS revenue
FROM ticket
JOIN concert ON concert.id = ticket.concert_id
JOIN person ON person.id = ticket.person_id AND person.city_id = concert.city_id
JOIN artist_tag ON artist_tag.artist_id = concert.artist_id
JOIN tag ON tag.id = artist_tag.tag_id
WHERE EXISTS (SELECT 1 FROM fan WHERE fan.person_id = person.id AND fan.artist_id = concert.artist_id)
GROUP BY tag.name
ORDER BY revenue DESC, tag.name
LIMIT 20;

-- Q6. Under which tags do people listen to albums that they worked on themselves?
SELECT tag.name, count(*) AS plays
FROM play
JOIN track ON track.id = play.track_id
JOIN artist_tag ON artist_tag.artist_id = track.artist_id
JOIN tag ON tag.id = artist_tag.tag_id
WHERE EXISTS (
  SELECT 1 FROM credit WHERE credit.album_id = track.album_id AND credit.person_id = play.person_id)
GROUP BY tag.name
ORDER BY plays DESC, tag.name
LIMIT 20;

-- Q7. Triangles of followers, by the plan of the first.
SELECT person.plan, count(*) AS triangles
FROM person
JOIN follows ab ON ab.follower_id = person.id
JOIN follows bc ON bc.follower_id = ab.followee_id
JOIN follows ca ON ca.follower_id = bc.followee_id AND ca.followee_id = ab.follower_id
GROUP BY person.plan
ORDER BY person.plan;

-- Q8. How many paths of two steps lead from each country to a creator?
SELECT country.name, count(*) AS paths
FROM country
JOIN city ON city.country_id = country.id
JOIN person a ON a.city_id = city.id
JOIN follows ab ON ab.follower_id = a.id
JOIN follows bc ON bc.follower_id = ab.followee_id
JOIN person c ON c.id = bc.followee_id
WHERE c.plan = 'creator'
GROUP BY country.name
ORDER BY paths DESC, country.name;

-- Q9. Creators are 2% of the people, but far more of both tables that they join.
SELECT artist.genre, count(*) AS recommendations
FROM person creator
JOIN follows ON follows.followee_id = creator.id
JOIN fan ON fan.person_id = creator.id
JOIN artist ON artist.id = fan.artist_id
JOIN person follower ON follower.id = follows.follower_id
WHERE creator.plan = 'creator' AND follower.plan = 'student' AND follower.born > 2001
GROUP BY artist.genre
ORDER BY recommendations DESC, artist.genre;

-- Q10. Samba in Brazil: four filters on four tables that say nearly the same.
SELECT artist.name, count(*) AS plays
FROM play
JOIN person ON person.id = play.person_id
JOIN country ON country.id = play.country_id
JOIN track ON track.id = play.track_id
JOIN artist ON artist.id = track.artist_id
JOIN label ON label.id = artist.label_id
JOIN country seat ON seat.id = label.country_id
WHERE country.name = 'Brazil' AND person.language = 'Portuguese'
  AND artist.genre = 'samba' AND seat.name = 'Brazil'
GROUP BY artist.name
ORDER BY plays DESC, artist.name
LIMIT 10;

-- Q11. Finnish speakers in the USA: two filters that nearly exclude each other.
SELECT artist.genre, count(*) AS listings
FROM playlist_track
JOIN track ON track.id = playlist_track.track_id
JOIN artist ON artist.id = track.artist_id
JOIN play ON play.track_id = track.id
JOIN person ON person.id = play.person_id
JOIN city ON city.id = person.city_id
JOIN country ON country.id = city.country_id
WHERE country.name = 'USA' AND person.language = 'Finnish'
GROUP BY artist.genre
ORDER BY listings DESC, artist.genre;

-- Q12. Which genres share playlists with metal?
SELECT other.genre, count(*) AS pairs
FROM artist metal
JOIN track t1 ON t1.artist_id = metal.id
JOIN playlist_track p1 ON p1.track_id = t1.id
JOIN playlist_track p2 ON p2.playlist_id = p1.playlist_id
JOIN track t2 ON t2.id = p2.track_id
JOIN artist other ON other.id = t2.artist_id
WHERE metal.genre = 'metal' AND other.id <> metal.id
GROUP BY other.genre
ORDER BY pairs DESC, other.genre;

-- Q13. A cycle through three many-to-many tables: followers who are fans of the same artist.
SELECT artist.genre, count(*) AS pairs
FROM fan a
JOIN follows ON follows.follower_id = a.person_id
JOIN fan b ON b.person_id = follows.followee_id AND b.artist_id = a.artist_id
JOIN artist ON artist.id = a.artist_id
GROUP BY artist.genre
ORDER BY pairs DESC, artist.genre;

-- Q14. Fans who have a concert in their city in the summer of 2024, and no ticket for it.
SELECT artist.name, count(*) AS reminders
FROM fan
JOIN artist ON artist.id = fan.artist_id
JOIN concert ON concert.artist_id = artist.id
JOIN person ON person.id = fan.person_id AND person.city_id = concert.city_id
LEFT JOIN ticket ON ticket.concert_id = concert.id AND ticket.person_id = person.id
WHERE concert.day BETWEEN DATE '2024-06-01' AND DATE '2024-08-31' AND ticket.person_id IS NULL
GROUP BY artist.name
ORDER BY reminders DESC, artist.name
LIMIT 10;

-- Q15. Outer joins written before the inner joins that keep few rows.
SELECT artist.name, count(*) AS listings, count(playlist.id) AS on_playlists, count(owner.id) AS by_creators
FROM track
LEFT JOIN playlist_track ON playlist_track.track_id = track.id
LEFT JOIN playlist ON playlist.id = playlist_track.playlist_id
LEFT JOIN person owner ON owner.id = playlist.owner_id AND owner.plan = 'creator'
JOIN artist ON artist.id = track.artist_id
JOIN city ON city.id = artist.city_id
JOIN country ON country.id = city.country_id
WHERE country.name = 'Norway' AND artist.genre = 'metal'
GROUP BY artist.name
ORDER BY listings DESC, artist.name
LIMIT 10;

-- Q16. December's plays by free users who own a playlist and never bought a ticket.
SELECT artist.genre, count(*) AS plays
FROM play
JOIN track ON track.id = play.track_id
JOIN artist ON artist.id = track.artist_id
JOIN person ON person.id = play.person_id
WHERE play.day >= DATE '2024-12-01' AND person.plan = 'free'
  AND person.id IN (SELECT owner_id FROM playlist)
  AND person.id NOT IN (SELECT person_id FROM ticket)
GROUP BY artist.genre
ORDER BY plays DESC, artist.genre;

-- Q17. Dear tickets are few, but they are for the artists who have the most fans.
SELECT label.name, count(*) AS pairs
FROM ticket
JOIN person buyer ON buyer.id = ticket.person_id
JOIN concert ON concert.id = ticket.concert_id
JOIN artist ON artist.id = concert.artist_id
JOIN label ON label.id = artist.label_id
JOIN fan ON fan.artist_id = artist.id
JOIN person neighbour ON neighbour.id = fan.person_id AND neighbour.city_id = buyer.city_id
WHERE ticket.price >= 160
GROUP BY label.name
ORDER BY pairs DESC, label.name
LIMIT 10;

-- Q18. Each country's jazz albums of 2024 beside its jazz concerts, even if it has only one of the two.
SELECT coalesce(made.name, heard.name) AS country, made.albums, heard.concerts
FROM (
  SELECT country.name, count(*) AS albums
  FROM album
  JOIN artist ON artist.id = album.artist_id
  JOIN city ON city.id = artist.city_id
  JOIN country ON country.id = city.country_id
  WHERE artist.genre = 'jazz' AND album.released >= DATE '2024-01-01'
  GROUP BY country.name) made
FULL JOIN (
  SELECT country.name, count(*) AS concerts
  FROM concert
  JOIN artist ON artist.id = concert.artist_id
  JOIN city ON city.id = concert.city_id
  JOIN country ON country.id = city.country_id
  WHERE artist.genre = 'jazz' AND concert.day >= DATE '2024-12-01'
  GROUP BY country.name) heard ON heard.name = made.name
ORDER BY country;

-- Q19. A cycle among ten tables: Europeans who play a track from the playlist of someone they follow.
SELECT country.name, label.name AS label, count(*) AS plays
FROM play
JOIN playlist_track ON playlist_track.track_id = play.track_id
JOIN playlist ON playlist.id = playlist_track.playlist_id
JOIN follows ON follows.followee_id = playlist.owner_id
JOIN person ON person.id = follows.follower_id AND person.id = play.person_id
JOIN city ON city.id = person.city_id
JOIN country ON country.id = city.country_id
JOIN track ON track.id = play.track_id
JOIN artist ON artist.id = track.artist_id
JOIN label ON label.id = artist.label_id
WHERE country.continent = 'Europe' AND play.day >= DATE '2024-12-01'
GROUP BY country.name, label.name
ORDER BY plays DESC, country.name, label.name
LIMIT 10;

-- Q20. Fourteen tables: Asians who heard a European artist's new album, and had a ticket for a concert in Asia.
SELECT home.name AS listener, origin.name AS artist, count(*) AS plays, count(fan.person_id) AS by_fans
FROM play
JOIN person ON person.id = play.person_id
JOIN city home_city ON home_city.id = person.city_id
JOIN country home ON home.id = home_city.country_id
JOIN track ON track.id = play.track_id
JOIN album ON album.id = track.album_id
JOIN artist ON artist.id = album.artist_id
JOIN city origin_city ON origin_city.id = artist.city_id
JOIN country origin ON origin.id = origin_city.country_id
JOIN concert ON concert.artist_id = artist.id
JOIN city venue ON venue.id = concert.city_id
JOIN country host ON host.id = venue.country_id
JOIN ticket ON ticket.concert_id = concert.id AND ticket.person_id = person.id
LEFT JOIN fan ON fan.person_id = person.id AND fan.artist_id = artist.id
WHERE home.continent = 'Asia' AND origin.continent = 'Europe' AND host.continent = 'Asia'
  AND album.released >= DATE '2022-01-01'
GROUP BY home.name, origin.name
ORDER BY plays DESC, home.name, origin.name
LIMIT 10;

-- Q21. Under which tags are artists played while they are off the road, two months from any concert?
SELECT tag.name, count(*) AS plays
FROM play
JOIN track ON track.id = play.track_id
JOIN artist_tag ON artist_tag.artist_id = track.artist_id
JOIN tag ON tag.id = artist_tag.tag_id
WHERE NOT EXISTS (
  SELECT 1 FROM concert
  WHERE concert.artist_id = track.artist_id AND play.day BETWEEN concert.day - 60 AND concert.day + 60)
GROUP BY tag.name
ORDER BY plays DESC, tag.name
LIMIT 20;

-- Q22. Under which tags are artists played in the first three days of a new album?
SELECT tag.name, count(*) AS plays
FROM play
JOIN track ON track.id = play.track_id
JOIN artist_tag ON artist_tag.artist_id = track.artist_id
JOIN tag ON tag.id = artist_tag.tag_id
WHERE EXISTS (
  SELECT 1 FROM album
  WHERE album.artist_id = track.artist_id AND play.day BETWEEN album.released AND album.released + 2)
GROUP BY tag.name
ORDER BY plays DESC, tag.name
LIMIT 20;
