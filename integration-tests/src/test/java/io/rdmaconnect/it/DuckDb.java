package io.rdmaconnect.it;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.StringJoiner;

/** An independent reader of the files that {@code export} writes. */
final class DuckDb {
  private DuckDb() {}

  /** The rows of a query, each with its cells as text and a space between them. */
  static List<String> query(String sql) throws SQLException {
    var offline = new Properties();
    offline.setProperty("autoinstall_known_extensions", "false");
    List<String> rows = new ArrayList<>();
    try (Connection database = DriverManager.getConnection("jdbc:duckdb:", offline);
        Statement statement = database.createStatement();
        ResultSet result = statement.executeQuery(sql)) {
      while (result.next()) {
        var row = new StringJoiner(" ");
        for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
          row.add(result.getString(column));
        }
        rows.add(row.toString());
      }
    }
    return rows;
  }
}
