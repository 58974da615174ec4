package io.rdmaconnect.cli.export;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.rdmaconnect.cli.recording.Window;
import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.formats.Signals;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** DuckDB reads the files, since it shares no code with their writer. */
class ParquetTableTest {
  private static final Streams TWO =
      new Streams(
          List.of(
              new Streams.Stream("a", Signals.parse("u:float,on:boolean,z:complex"), ""),
              new Streams.Stream("b", Signals.parse("n:integer,v:float,on:boolean"), "")),
          new Window(0, Long.MIN_VALUE, Long.MAX_VALUE));

  @TempDir Path folder;

  /** Stream b is in every third row at first, then in all, and from row 30,000 in none. */
  private static void write(int rows, OutputStream out) throws IOException {
    var table = new ParquetTable(TWO, out);
    var sample = new Sample();
    for (int row = 0; row < rows; row++) {
      sample.clear().setSequence(row).setOriginNanos(row);
      table.write(0, row, sample.addFloat(row / -4.0).addBoolean(row % 5 == 0).addComplex(1, row));
      if (row % 3 == 0 ? row < 30_000 : row >= 10_000 && row < 30_000) {
        sample.clearValues();
        sample.addInteger(-row).addFloat(row == 9 ? Double.NaN : row).addBoolean(row % 2 == 0);
        table.write(1, row, sample);
      }
    }
    table.finish();
  }

  private String query(String sql) throws SQLException {
    var offline = new Properties();
    offline.setProperty("autoinstall_known_extensions", "false");
    try (Connection database = DriverManager.getConnection("jdbc:duckdb:", offline);
        Statement statement = database.createStatement();
        ResultSet result =
            statement.executeQuery(sql.replace("FILE", "'" + folder.resolve("x.parquet") + "'"))) {
      assertThat(result.next()).isTrue();
      return result.getString(1);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 8192, 8193, 400_000})
  void everyCellIsRightAcrossPagesAndRowGroups(int rows) throws IOException, SQLException {
    write(rows, Files.newOutputStream(folder.resolve("x.parquet")));

    assertThat(
            query(
                """
                select count(distinct r) from (select origin_ns r, * from FILE)
                where time = r / 1e9 and "a.sequence" = r and "a.u" = r / -4 and "a.on" = (r % 5 = 0)
                  and "a.z.real" = 1 and "a.z.imag" = r
                  and if(r < 30000 and (r % 3 = 0 or r >= 10000),
                    "b.n" = -r and if(r = 9, isnan("b.v"), "b.v" = r) and "b.on" = (r % 2 = 0),
                    "b.n" is null and "b.v" is null and "b.on" is null)
                """))
        .isEqualTo(Integer.toString(rows))
        .isEqualTo(query("select count(*) from FILE"));
  }

  @Test
  void statisticsLetAReaderSkipOnlyWhatItMay() throws IOException, SQLException {
    write(400_000, Files.newOutputStream(folder.resolve("x.parquet")));
    String ofColumn =
        "select min(stats_min_value::double) || ' ' || max(stats_max_value::double) || ' ' || sum(stats_null_count) from parquet_metadata(FILE) where path_in_schema = '%s'";

    assertThat(query("select count(distinct row_group_id) from parquet_metadata(FILE)"))
        .isEqualTo("3");
    assertThat(query(ofColumn.formatted("a.z.imag"))).endsWith("0.0 399999.0 0");
    assertThat(query(ofColumn.formatted("b.n"))).isEqualTo("-29999.0 0.0 376666");
    assertThat(query("select count(*) from FILE where \"a.u\" < -99999.5")).isEqualTo("1");
    assertThat(query("select count(*) from FILE where isnan(\"b.v\")")).isEqualTo("1");
  }

  @Test
  void theWidestTablesPagesOfOneRowAreWritten() throws IOException, SQLException {
    var column =
        new MessageType("m", Types.optional(PrimitiveTypeName.INT64).named("n"))
            .getColumns()
            .getFirst();
    var page = new ParquetPage(column, 1);
    var file =
        new ParquetFile(
            new MessageType("m", column.getPrimitiveType()),
            Files.newOutputStream(folder.resolve("x.parquet")));
    page.add(7);
    var _ = file.exchange(new ParquetPage[] {page}, 1);
    file.finish(Map.of());

    assertThat(query("select n from FILE")).isEqualTo("7");
  }

  @Test
  void aFullDiskIsReportedAsItself() {
    var small =
        new OutputStream() {
          private int room = 1000;

          @Override
          public void write(int oneByte) throws IOException {
            if (room-- <= 0) {
              throw new IOException("No space left on device");
            }
          }
        };

    assertThatThrownBy(() -> write(400_000, small))
        .isInstanceOf(IOException.class)
        .hasMessage("No space left on device");
  }
}
