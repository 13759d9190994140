package dev.dovetail.sql.datasets;

import dev.dovetail.core.catalog.TableSchema;
import dev.dovetail.core.error.ErrorCode;
import dev.dovetail.core.error.SqlException;
import dev.dovetail.core.type.SqlType;
import dev.dovetail.exec.storage.StoredTable;
import dev.dovetail.exec.vector.Batch;
import io.trino.tpch.Customer;
import io.trino.tpch.CustomerGenerator;
import io.trino.tpch.Distributions;
import io.trino.tpch.LineItem;
import io.trino.tpch.LineItemGenerator;
import io.trino.tpch.Nation;
import io.trino.tpch.NationGenerator;
import io.trino.tpch.Order;
import io.trino.tpch.OrderGenerator;
import io.trino.tpch.Part;
import io.trino.tpch.PartGenerator;
import io.trino.tpch.PartSupplier;
import io.trino.tpch.PartSupplierGenerator;
import io.trino.tpch.Region;
import io.trino.tpch.RegionGenerator;
import io.trino.tpch.Supplier;
import io.trino.tpch.SupplierGenerator;
import io.trino.tpch.TextPool;
import io.trino.tpch.TpchEntity;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** TPC-H from Trino's port of dbgen, whose rows equal the original's. */
final class TpchGenerator implements TableGenerator {
  /** Enough below a full chunk that a part's random length does not spill into a second. */
  private static final double ROWS_PER_PART = 64_000;

  /** The generator cuts its comments from this much text, as the specification says. */
  private static final int TEXT_POOL_BYTES = 300 << 20;

  private static final long LEAST_HEAP_BYTES = 400_000_000;

  private static final SqlType MONEY = SqlType.decimal(15, 2);

  /** Each table's columns, as a letter for the type and the name without its prefix. */
  private static final List<Source> TABLES =
      List.of(
          new Source("region", "r_", 0, "i regionkey, t name, t comment"),
          new Source("nation", "n_", 0, "i nationkey, t name, i regionkey, t comment"),
          new Source(
              "supplier",
              "s_",
              10_000,
              "k suppkey, t name, t address, i nationkey, t phone, m acctbal, t comment"),
          new Source(
              "customer",
              "c_",
              150_000,
              "k custkey, t name, t address, i nationkey, t phone, m acctbal, t mktsegment, t comment"),
          new Source(
              "part",
              "p_",
              200_000,
              "k partkey, t name, t mfgr, t brand, t type, i size, t container, m retailprice, t comment"),
          new Source(
              "partsupp",
              "ps_",
              800_000,
              "k partkey, k suppkey, i availqty, m supplycost, t comment"),
          new Source(
              "orders",
              "o_",
              1_500_000,
              "k orderkey, k custkey, t orderstatus, m totalprice, d orderdate, t orderpriority,"
                  + " t clerk, i shippriority, t comment"),
          new Source(
              "lineitem",
              "l_",
              6_000_000,
              "k orderkey, k partkey, k suppkey, i linenumber, m quantity, m extendedprice,"
                  + " m discount, m tax, t returnflag, t linestatus, d shipdate, d commitdate,"
                  + " d receiptdate, t shipinstruct, t shipmode, t comment"));

  /** The library would keep its own pool for ever. This one serves until it is collected. */
  private static WeakReference<@Nullable TextPool> lastTextPool = new WeakReference<>(null);

  private record Source(String name, String prefix, long rowsPerScale, String columns) {
    int parts(double scale) {
      return Math.max(1, (int) Math.ceil(rowsPerScale * scale / ROWS_PER_PART));
    }

    TableSchema schema() {
      List<TableSchema.Field> fields = new ArrayList<>();
      for (String column : columns.split(", ", -1)) {
        SqlType type =
            switch (column.charAt(0)) {
              case 'k' -> SqlType.BIGINT;
              case 'i' -> SqlType.INTEGER;
              case 'm' -> MONEY;
              case 'd' -> SqlType.DATE;
              default -> SqlType.VARCHAR;
            };
        fields.add(new TableSchema.Field(prefix.concat(column.substring(2)), type, true));
      }
      return new TableSchema(name, fields, List.of());
    }
  }

  @Override
  public String version() {
    return "tpch 1.4";
  }

  @Override
  public List<TableSchema> schemas() {
    return TABLES.stream().map(Source::schema).toList();
  }

  @Override
  public void generate(Generation generation, List<StoredTable> out) {
    if (Runtime.getRuntime().maxMemory() < LEAST_HEAP_BYTES) {
      throw new SqlException(
          ErrorCode.OUT_OF_MEMORY,
          "generating TPC-H needs a Java heap of 512 MB at any scale factor; raise -Xmx");
    }
    double scale = generation.scale();
    generation.start(TABLES.stream().mapToLong(table -> table.parts(scale)).sum());
    TextPool text = textPool();
    for (Source table : TABLES) {
      TableSchema schema = table.schema();
      out.add(
          generation.build(
              schema,
              table.parts(scale),
              (part, batches) -> generatePart(schema, scale, part, text, batches)));
    }
  }

  static int partsOf(TableSchema schema, double scale) {
    return TABLES.stream()
        .filter(table -> table.name().equals(schema.name()))
        .findFirst()
        .orElseThrow()
        .parts(scale);
  }

  static void generatePart(
      TableSchema schema, double scale, int part, TextPool text, Consumer<Batch> out) {
    RowWriter rows = new RowWriter(schema, out);
    for (TpchEntity entity : entities(schema, scale, part + 1, partsOf(schema, scale), text)) {
      write(entity, rows);
    }
    rows.flush();
  }

  static synchronized TextPool textPool() {
    TextPool pool = lastTextPool.get();
    if (pool == null) {
      pool = new TextPool(TEXT_POOL_BYTES, Distributions.getDefaultDistributions());
      lastTextPool = new WeakReference<>(pool);
    }
    return pool;
  }

  private static Iterable<? extends TpchEntity> entities(
      TableSchema table, double scale, int part, int parts, TextPool pool) {
    java.util.function.Supplier<TextPool> text = () -> pool;
    Distributions words = Distributions.getDefaultDistributions();
    return switch (table.name()) {
      case "region" -> new RegionGenerator(words, text);
      case "nation" -> new NationGenerator(words, text);
      case "supplier" -> new SupplierGenerator(scale, part, parts, words, text);
      case "customer" -> new CustomerGenerator(scale, part, parts, words, text);
      case "part" -> new PartGenerator(scale, part, parts, words, text);
      case "partsupp" -> new PartSupplierGenerator(scale, part, parts, text);
      case "orders" -> new OrderGenerator(scale, part, parts, words, text);
      default -> new LineItemGenerator(scale, part, parts, words, text);
    };
  }

  private static void write(TpchEntity entity, RowWriter row) {
    switch (entity) {
      case LineItem l ->
          row.add(l.orderKey())
              .add(l.partKey())
              .add(l.supplierKey())
              .add(l.lineNumber())
              .add(l.quantity() * 100)
              .add(l.extendedPriceInCents())
              .add(l.discountPercent())
              .add(l.taxPercent())
              .add(l.returnFlag())
              .add(l.status())
              .add(l.shipDate())
              .add(l.commitDate())
              .add(l.receiptDate())
              .add(l.shipInstructions())
              .add(l.shipMode())
              .add(l.comment());
      case Order o ->
          row.add(o.orderKey())
              .add(o.customerKey())
              .add(String.valueOf(o.orderStatus()))
              .add(o.totalPriceInCents())
              .add(o.orderDate())
              .add(o.orderPriority())
              .add(o.clerk())
              .add(o.shipPriority())
              .add(o.comment());
      case PartSupplier ps ->
          row.add(ps.partKey())
              .add(ps.supplierKey())
              .add(ps.availableQuantity())
              .add(ps.supplyCostInCents())
              .add(ps.comment());
      case Part p ->
          row.add(p.partKey())
              .add(p.name())
              .add(p.manufacturer())
              .add(p.brand())
              .add(p.type())
              .add(p.size())
              .add(p.container())
              .add(p.retailPriceInCents())
              .add(p.comment());
      case Customer c ->
          row.add(c.customerKey())
              .add(c.name())
              .add(c.address())
              .add(c.nationKey())
              .add(c.phone())
              .add(c.accountBalanceInCents())
              .add(c.marketSegment())
              .add(c.comment());
      case Supplier s ->
          row.add(s.supplierKey())
              .add(s.name())
              .add(s.address())
              .add(s.nationKey())
              .add(s.phone())
              .add(s.accountBalanceInCents())
              .add(s.comment());
      case Nation n -> row.add(n.nationKey()).add(n.name()).add(n.regionKey()).add(n.comment());
      case Region r -> row.add(r.regionKey()).add(r.name()).add(r.comment());
      default -> throw new AssertionError(entity);
    }
  }
}
