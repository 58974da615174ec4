package io.rdmaconnect.cli.plot;

/** Character cells of two by four Braille dots, each with the colour of the last curve in it. */
final class Canvas {
  private static final char BRAILLE = 0x2800;
  private static final int[][] DOT_BITS = {{0x01, 0x02, 0x04, 0x40}, {0x08, 0x10, 0x20, 0x80}};

  private final int columns;
  private final int rows;
  private final int[] dots;
  private final int[] colours;

  Canvas(int columns, int rows) {
    this.columns = columns;
    this.rows = rows;
    dots = new int[columns * rows];
    colours = new int[columns * rows];
  }

  /** Draws the values across the whole width. One that is not finite breaks the curve. */
  void curve(double[] values, double low, double high, int colour) {
    int width = columns * 2;
    int lastX = -1;
    int lastY = 0;
    for (int i = 0; i < values.length; i++) {
      if (!Double.isFinite(values[i])) {
        lastX = -1;
        continue;
      }
      int x = (int) ((long) i * (width - 1) / Math.max(1, values.length - 1));
      int y = heightOf(values[i], low, high);
      line(lastX < 0 ? x : lastX, lastX < 0 ? y : lastY, x, y, colour);
      lastX = x;
      lastY = y;
    }
  }

  String row(int row) {
    var text = new StringBuilder();
    int colour = 0;
    for (int cell = row * columns; cell < (row + 1) * columns; cell++) {
      if (dots[cell] != 0 && colours[cell] != colour) {
        colour = colours[cell];
        text.append(Ansi.colour(colour));
      }
      text.append(dots[cell] == 0 ? ' ' : (char) (BRAILLE + dots[cell]));
    }
    return text.append(Ansi.PLAIN).toString();
  }

  private int heightOf(double value, double low, double high) {
    // Halve the values first, since the span of two finite doubles can overflow.
    double span = high / 2 - low / 2;
    double fromTop = span > 0 ? (high / 2 - value / 2) / span : 0.5;
    return Math.clamp(Math.round(fromTop * (rows * 4 - 1)), 0, rows * 4 - 1);
  }

  private void line(int fromX, int fromY, int toX, int toY, int colour) {
    int steps = Math.max(1, Math.max(toX - fromX, Math.abs(toY - fromY)));
    for (int step = 1; step <= steps; step++) {
      int x = fromX + Math.round((toX - fromX) * step / (float) steps);
      int y = fromY + Math.round((toY - fromY) * step / (float) steps);
      int cell = y / 4 * columns + x / 2;
      dots[cell] |= DOT_BITS[x % 2][y % 4];
      colours[cell] = colour;
    }
  }
}
