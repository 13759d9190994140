package dev.dovetail.sql.fuzz;

import java.sql.SQLException;
import org.junit.jupiter.api.Test;

class QueryFuzzTest {
  @Test
  void aggregatesWindowsSetOperationsAndSubqueriesAgreeWithDuckDb() throws SQLException {
    new DifferentialFuzzer(Workload.onSmallTables(dice -> new RandomQueries(dice).query(), 2))
        .run(400);
  }

  @Test
  void joinedChangesAndUpsertsAgreeWithDuckDb() throws SQLException {
    new DifferentialFuzzer(
            Workload.onSmallTables(
                dice ->
                    FuzzQuery.of(
                        new RandomChanges(
                                dice, scope -> new RandomExpressions(dice).condition(scope, 1))
                            .script(),
                        false),
                2))
        .run(60);
  }

  /**
   * The first test draws again where DuckDB refuses, which could hide that it refuses all these.
   */
  @Test
  void roundedQuotientsAgreeWithIntegerArithmetic() throws SQLException {
    new DifferentialFuzzer(
            Workload.onSmallTables(
                dice -> FuzzQuery.of(new RandomQuotients(dice).query(), false), 2))
        .run(100);
  }

  @Test
  void functionsThatDuckDbLacksAgreeWithTheirDefinitions() throws SQLException {
    new DifferentialFuzzer(
            Workload.onSmallTables(
                dice -> FuzzQuery.of(new RandomFunctions(dice).query(), false), 2))
        .run(150);
  }

  @Test
  void integerDivisionAgreesWithDuckDbUnderBothSettings() throws SQLException {
    new DifferentialFuzzer(
            Workload.onSmallTables(
                dice -> FuzzQuery.of(new RandomFunctions(dice).division(), false), 2))
        .run(30);
  }

  @Test
  void recursionSeriesPivotsAndShorthandsAgreeWithDuckDb() throws SQLException {
    new DifferentialFuzzer(Workload.onSmallTables(dice -> new RandomClauses(dice).query(), 2))
        .run(200);
  }
}
