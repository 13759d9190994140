package dev.dovetail.sql.datasets;

import static java.util.stream.IntStream.range;

import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.storage.StoredTable;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;

/**
 * The tables of a music service, which break the two assumptions that TPC-H lets an optimizer make.
 *
 * <p>Keys are not evenly used: the lower a person's, an artist's or a track's id, the more popular
 * it is. Columns are not independent: a country sways its people's language, its artists' genre,
 * and whom its people listen to.
 */
final class SkewGenerator implements TableGenerator {
  private static final long SEED = 20_130_622;
  private static final int IDS_PER_PART = 50_000;

  /** Each country's name, continent, language and favourite genre. */
  private static final List<String[]> COUNTRIES =
      Arrays.stream(
              """
              USA America English country, Brazil America Portuguese samba, India Asia Hindi filmi,
              Japan Asia Japanese pop, Germany Europe German techno, Mexico America Spanish mariachi,
              Britain Europe English rock, France Europe French chanson, Korea Asia Korean pop,
              Nigeria Africa English afrobeat, Spain Europe Spanish flamenco, Italy Europe Italian opera,
              Canada America English folk, Egypt Africa Arabic folk, Argentina America Spanish tango,
              Poland Europe Polish jazz, Kenya Africa Swahili afrobeat, Sweden Europe Swedish pop,
              Portugal Europe Portuguese fado, Jamaica America English reggae, Austria Europe German opera,
              Finland Europe Finnish metal, Ireland Europe English folk, Norway Europe Norwegian metal\
              """
                  .split(",\\s", -1))
          .map(country -> country.split(" ", -1))
          .toList();

  /** A city, label or artist belongs to the country whose id is its own, modulo this. */
  private static final int COUNTRY_COUNT = COUNTRIES.size();

  private static final int CITIES = 20 * COUNTRY_COUNT;
  private static final int LABELS = 8 * COUNTRY_COUNT;
  private static final int TAGS = 300;
  private static final int ALBUMS_PER_ARTIST = 5;
  private static final int TRACKS_PER_ALBUM = 5;
  private static final int TRACKS_PER_ARTIST = ALBUMS_PER_ARTIST * TRACKS_PER_ALBUM;
  private static final int CONCERTS_PER_ARTIST = 24;
  private static final int MID_ROWS = 18_000;
  private static final int TINY_ROWS = 36;
  private static final int FIRST_DAY = (int) LocalDate.of(2023, 1, 1).toEpochDay();
  private static final int DAYS = 731;
  private static final List<String> ROLES = List.of("player", "singer", "writer", "producer");

  /** Writes the rows that belong to one id: one row of an entity, or all the links of an owner. */
  private interface RowMaker {
    void make(int id, Random random, RowWriter out);
  }

  /** A column is an INTEGER unless "text" or "date" follows its name. */
  private record Table(String name, String columns, int ids, RowMaker maker) {
    int parts() {
      return Math.ceilDiv(ids, IDS_PER_PART);
    }

    TableSchema schema() {
      return new TableSchema(
          name, Arrays.stream(columns.split(", ", -1)).map(Table::field).toList(), List.of());
    }

    private static TableSchema.Field field(String column) {
      SqlType type =
          column.endsWith(" text")
              ? SqlType.VARCHAR
              : column.endsWith(" date") ? SqlType.DATE : SqlType.INTEGER;
      return new TableSchema.Field(column.split(" ", -1)[0], type, true);
    }
  }

  @Override
  public String version() {
    return "skew 1";
  }

  @Override
  public List<TableSchema> schemas() {
    return new Service(1).tables().stream().map(Table::schema).toList();
  }

  @Override
  public void generate(Generation generation, List<StoredTable> out) {
    List<Table> tables = new Service(generation.scale()).tables();
    generation.start(tables.stream().mapToLong(Table::parts).sum());
    for (Table table : tables) {
      TableSchema schema = table.schema();
      out.add(
          generation.build(
              schema,
              table.parts(),
              (part, batches) -> {
                RowWriter rows = new RowWriter(schema, batches);
                Random random = randomFor(table.name(), part);
                int first = part * IDS_PER_PART;
                for (int id = first; id < Math.min(table.ids(), first + IDS_PER_PART); id++) {
                  table.maker().make(id, random, rows);
                }
                rows.flush();
              }));
    }
  }

  /** Java specifies the numbers of {@link Random}, so every machine makes the same rows. */
  private static Random randomFor(String purpose, int id) {
    long seed = (SEED + purpose.hashCode() + id) * 0x9E3779B97F4A7C15L;
    return new Random(seed ^ (seed >>> 29));
  }

  /** A number below {@code count}. The lowest 1% get 10% of the draws at skew 2, and 22% at 3. */
  private static int skewed(Random random, int count, int skew) {
    return (int) (count * StrictMath.pow(random.nextDouble(), skew));
  }

  private static boolean chance(Random random, int percent) {
    return random.nextInt(100) < percent;
  }

  /** The id next to this one that belongs to the country. */
  private static int inCountry(int id, int country) {
    return id - id % COUNTRY_COUNT + country % COUNTRY_COUNT;
  }

  /** Writes a row for each distinct one of so many draws. */
  private static void link(int owner, int draws, IntSupplier draw, RowWriter out) {
    IntStream.generate(draw).limit(draws).distinct().forEach(other -> out.add(owner).add(other));
  }

  /** The service at one scale. */
  private static final class Service {
    private final double scale;
    private final int people;
    private final int artists;
    private final int plays;

    Service(double scale) {
      this.scale = scale;
      people = scaled(100_000);
      artists = scaled(80) * COUNTRY_COUNT;
      plays = scaled(2_000_000);
    }

    private int scaled(int count) {
      return (int) Math.ceil(count * scale);
    }

    List<Table> tables() {
      int albums = artists * ALBUMS_PER_ARTIST;
      int playlists = scaled(20_000);
      return List.of(
          new Table(
              "country",
              "id, name text, continent text",
              COUNTRY_COUNT,
              (id, _, out) -> out.add(id).add(COUNTRIES.get(id)[0]).add(COUNTRIES.get(id)[1])),
          new Table(
              "city",
              "id, name text, country_id",
              CITIES,
              (id, _, out) -> out.add(id).add("City " + id).add(id % COUNTRY_COUNT)),
          new Table(
              "label",
              "id, name text, country_id",
              LABELS,
              (id, _, out) -> out.add(id).add("Label " + id).add(id % COUNTRY_COUNT)),
          new Table("licence", "label_id, country_id", LABELS, this::licences),
          new Table("tag", "id, name text", TAGS, (id, _, out) -> out.add(id).add("Tag " + id)),
          new Table(
              "artist", "id, name text, city_id, label_id, genre text", artists, this::artist),
          new Table(
              "artist_tag",
              "artist_id, tag_id",
              artists,
              (id, random, out) ->
                  link(id, 20 + random.nextInt(30), () -> skewed(random, TAGS, 2), out)),
          new Table(
              "album",
              "id, artist_id, released date",
              albums,
              (id, random, out) ->
                  out.add(id)
                      .add(id / ALBUMS_PER_ARTIST)
                      .add(FIRST_DAY + DAYS - 1 - random.nextInt(3 * DAYS))),
          new Table("credit", "album_id, person_id, role text", albums, this::credits),
          new Table(
              "track",
              "id, album_id, artist_id, seconds",
              artists * TRACKS_PER_ARTIST,
              (id, random, out) ->
                  out.add(id)
                      .add(id / TRACKS_PER_ALBUM)
                      .add(id / TRACKS_PER_ARTIST)
                      .add(90 + skewed(random, 500, 2))),
          new Table("person", "id, city_id, language text, born, plan text", people, this::person),
          new Table("follows", "follower_id, followee_id", people, this::follows),
          new Table(
              "fan",
              "person_id, artist_id",
              people,
              (id, random, out) ->
                  link(id, skewed(random, 12, 2), () -> artistFor(id, random, 2), out)),
          new Table(
              "playlist",
              "id, owner_id",
              playlists,
              (id, random, out) -> out.add(id).add(skewed(random, people, 2))),
          new Table(
              "playlist_track",
              "playlist_id, track_id",
              playlists,
              (id, random, out) ->
                  link(
                      id,
                      3 + skewed(random, 60, 3),
                      () -> skewed(random, artists * TRACKS_PER_ARTIST, 2),
                      out)),
          new Table(
              "concert",
              "id, artist_id, city_id, day date",
              artists * CONCERTS_PER_ARTIST,
              this::concert),
          new Table("ticket", "concert_id, person_id, price", scaled(500_000), this::ticket),
          new Table(
              "play", "person_id, track_id, country_id, day date, seconds", plays, this::play),
          new Table(
              "big",
              "k, v",
              scaled(3_000_000),
              (id, random, out) -> out.add(id % MID_ROWS).add(random.nextInt(1000))),
          new Table(
              "mid", "k, v", MID_ROWS, (id, random, out) -> out.add(id).add(random.nextInt(1000))),
          new Table(
              "tiny", "k", TINY_ROWS, (id, _, out) -> out.add((long) id * (MID_ROWS / TINY_ROWS))));
    }

    /** A label lacks a licence for about one country in a hundred. */
    private void licences(int label, Random random, RowWriter out) {
      range(0, COUNTRY_COUNT)
          .filter(country -> country == label % COUNTRY_COUNT || chance(random, 99))
          .forEach(country -> out.add(label).add(country));
    }

    private void artist(int id, Random random, RowWriter out) {
      int label = skewed(random, LABELS, 2);
      out.add(id)
          .add("Artist " + id)
          .add(inCountry(skewed(random, CITIES, 2), id))
          .add(chance(random, 70) ? inCountry(label, id) : label)
          .add(
              COUNTRIES
                  .get(chance(random, 70) ? id % COUNTRY_COUNT : random.nextInt(COUNTRY_COUNT))[3]);
    }

    private void credits(int album, Random random, RowWriter out) {
      for (int left = 15 + random.nextInt(30); left > 0; left--) {
        out.add(album)
            .add(skewed(random, people, 3))
            .add(ROLES.get(skewed(random, ROLES.size(), 2)));
      }
    }

    /** The young are students, and the best-known 2% have the plan for creators. */
    private void person(int id, Random random, RowWriter out) {
      int country = chance(random, 90) ? countryOf(id) : random.nextInt(COUNTRY_COUNT);
      int born = 2008 - skewed(random, 60, 2);
      String plan =
          id < people / 50
              ? "creator"
              : born > 2001 && chance(random, 80)
                  ? "student"
                  : chance(random, 60) ? "free" : "paid";
      out.add(id)
          .add(inCountry(skewed(random, CITIES, 2), countryOf(id)))
          .add(COUNTRIES.get(country)[2])
          .add(born)
          .add(plan);
    }

    /** People follow their neighbours by id, which makes triangles, and the famous. */
    private void follows(int id, Random random, RowWriter out) {
      link(
          id,
          1 + skewed(random, id < people / 50 ? 80 : 16, 2),
          () -> {
            int other =
                chance(random, 50)
                    ? Math.floorMod(id - 20 + random.nextInt(41), people)
                    : skewed(random, people, 3);
            return other == id ? (id + 1) % people : other;
          },
          out);
    }

    private void concert(int id, Random random, RowWriter out) {
      int artist = id / CONCERTS_PER_ARTIST;
      int city = skewed(random, CITIES, 2);
      out.add(id)
          .add(artist)
          .add(chance(random, 50) ? inCountry(city, artist) : city)
          .add(FIRST_DAY + random.nextInt(DAYS));
    }

    /** The more popular the artist, the dearer the ticket. */
    private void ticket(int id, Random random, RowWriter out) {
      int person = skewed(random, people, 2);
      int artist = artistFor(person, random, 3);
      out.add((long) artist * CONCERTS_PER_ARTIST + random.nextInt(CONCERTS_PER_ARTIST))
          .add(person)
          .add(10 + random.nextInt(30) + 200 * COUNTRY_COUNT / (COUNTRY_COUNT + artist));
    }

    /** Plays come in the order of their days. One in twenty is made abroad. */
    private void play(int id, Random random, RowWriter out) {
      int person = skewed(random, people, 2);
      out.add(person)
          .add(
              (long) artistFor(person, random, 3) * TRACKS_PER_ARTIST
                  + skewed(random, TRACKS_PER_ARTIST, 2))
          .add(chance(random, 95) ? countryOf(person) : random.nextInt(COUNTRY_COUNT))
          .add(FIRST_DAY + (long) id * DAYS / plays)
          .add(5 + random.nextInt(300));
    }

    /** Four times in ten, an artist from the person's own country. */
    private int artistFor(int person, Random random, int skew) {
      int artist = skewed(random, artists, skew);
      return chance(random, 40) ? inCountry(artist, countryOf(person)) : artist;
    }

    private static int countryOf(int person) {
      return skewed(randomFor("home", person), COUNTRY_COUNT, 2);
    }
  }
}
