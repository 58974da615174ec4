package io.rdmaconnect.cli.export;

import io.rdmaconnect.common.SafeText;
import io.rdmaconnect.formats.Sample;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;

/**
 * A plot with one panel for each unit. A line passes through the extremes of each slice of time.
 */
final class SvgPlot implements Exporter {
  private static final int MAX_CURVES = 256;
  private static final int WIDTH = 1100;
  private static final int LEFT = 80;
  private static final int RIGHT = 890;
  private static final int TOP = 36;
  private static final int PANEL_HEIGHT = 130;
  private static final int PANEL_GAP = 22;
  private static final int LINE_HEIGHT = 16;

  /** Okabe and Ito's colours, which stay apart for colour-blind readers. */
  private static final List<String> COLOURS =
      List.of("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000");

  private record Curve(String name, List<Envelope.Slice> slices) {}

  private final Streams streams;
  private final OutputStream out;
  private final List<Envelope> envelopes = new ArrayList<>();
  private long firstTime = Long.MAX_VALUE;
  private long lastTime = Long.MIN_VALUE;

  SvgPlot(Streams streams, OutputStream out, Consumer<String> say) {
    this.streams = streams;
    this.out = out;
    int share = Math.max(1, MAX_CURVES / streams.list.size());
    for (Streams.Stream stream : streams.list) {
      List<Column> columns = Column.of(stream.signals());
      if (columns.size() > share) {
        say.accept(
            "The plot shows the first %d of the %d signals of %s."
                .formatted(share, columns.size(), SafeText.quote(stream.name())));
      }
      envelopes.add(new Envelope(columns.subList(0, Math.min(share, columns.size()))));
    }
  }

  @Override
  public void write(int stream, long time, Sample sample) {
    firstTime = Math.min(firstTime, time);
    lastTime = Math.max(lastTime, time);
    envelopes.get(stream).add(time, sample);
  }

  @Override
  public void finish() throws IOException {
    Map<String, List<Curve>> panels = panels();
    int bottom =
        TOP + panels.values().stream().mapToInt(curves -> heightOf(curves) + PANEL_GAP).sum();
    Axis time = Axis.of(seconds(firstTime), seconds(lastTime), LEFT, RIGHT);
    try {
      XMLStreamWriter svg =
          XMLOutputFactory.newDefaultFactory().createXMLStreamWriter(out, "UTF-8");
      svg.writeStartElement("svg");
      attributes(
          svg,
          "xmlns",
          "http://www.w3.org/2000/svg",
          "viewBox",
          "0 0 " + WIDTH + " " + (bottom + 24),
          "font-family",
          "sans-serif",
          "font-size",
          12);
      shape(svg, "rect", "width", "100%", "height", "100%", "fill", "white");
      text(svg, title(), "x", LEFT, "y", 22, "font-size", 15);
      int top = TOP;
      for (Map.Entry<String, List<Curve>> panel : panels.entrySet()) {
        drawPanel(svg, panel.getKey(), panel.getValue(), time, top);
        top += heightOf(panel.getValue()) + PANEL_GAP;
      }
      for (BigDecimal tick : time.ticks(10)) {
        text(
            svg,
            Axis.label(tick),
            "x",
            round(time.place(tick.doubleValue())),
            "y",
            bottom - 5,
            "text-anchor",
            "middle");
      }
      text(svg, "time [s]", "x", (LEFT + RIGHT) / 2, "y", bottom + 14, "text-anchor", "middle");
      svg.writeEndDocument();
      svg.flush();
    } catch (XMLStreamException e) {
      throw new IOException(e.getMessage(), e);
    }
  }

  private String title() {
    return streams.list.stream()
        .map(each -> each.runName().isEmpty() ? each.name() : each.runName())
        .distinct()
        .collect(Collectors.joining(", "));
  }

  private Map<String, List<Curve>> panels() {
    Map<String, List<Curve>> panels = new LinkedHashMap<>();
    for (int stream = 0; stream < envelopes.size(); stream++) {
      Envelope envelope = envelopes.get(stream);
      for (int i = 0; i < envelope.columns().size(); i++) {
        Column column = envelope.columns().get(i);
        String unit =
            column.kind() == Column.Kind.BOOLEAN && column.unit().isEmpty()
                ? "on/off"
                : column.unit();
        panels
            .computeIfAbsent(unit, _ -> new ArrayList<>())
            .add(
                new Curve(
                    streams.qualify(streams.list.get(stream), column.name()), envelope.slices(i)));
      }
    }
    return panels;
  }

  private static int heightOf(List<Curve> curves) {
    return Math.max(PANEL_HEIGHT, curves.size() * LINE_HEIGHT);
  }

  private void drawPanel(XMLStreamWriter svg, String unit, List<Curve> curves, Axis time, int top)
      throws XMLStreamException {
    int height = heightOf(curves);
    DoubleSummaryStatistics range =
        curves.stream()
            .flatMap(curve -> curve.slices().stream())
            .flatMapToDouble(slice -> DoubleStream.of(slice.low(), slice.high()))
            .summaryStatistics();
    boolean isEmpty = range.getCount() == 0;
    Axis values =
        Axis.of(
            isEmpty ? 0 : range.getMin(), isEmpty ? 0 : range.getMax(), top + height - 6, top + 6);
    for (BigDecimal tick : time.ticks(10)) {
      shape(
          svg,
          "path",
          "d",
          "M" + round(time.place(tick.doubleValue())) + " " + top + "v" + height,
          "stroke",
          "#e4e4e4");
    }
    for (BigDecimal tick : values.ticks(5)) {
      double y = round(values.place(tick.doubleValue()));
      shape(svg, "path", "d", "M" + LEFT + " " + y + "H" + RIGHT, "stroke", "#e4e4e4");
      text(svg, Axis.label(tick), "x", LEFT - 6, "y", round(y + 4), "text-anchor", "end");
    }
    shape(
        svg,
        "rect",
        "x",
        LEFT,
        "y",
        top,
        "width",
        RIGHT - LEFT,
        "height",
        height,
        "fill",
        "none",
        "stroke",
        "#888");
    text(
        svg,
        unit,
        "transform",
        "translate(16 " + (top + height / 2) + ") rotate(-90)",
        "text-anchor",
        "middle");
    for (int i = 0; i < curves.size(); i++) {
      String colour = COLOURS.get(i % COLOURS.size());
      shape(
          svg,
          "path",
          "d",
          line(curves.get(i), time, values),
          "fill",
          "none",
          "stroke",
          colour,
          "stroke-linecap",
          "round",
          "stroke-linejoin",
          "round");
      text(
          svg,
          curves.get(i).name(),
          "x",
          RIGHT + 10,
          "y",
          top + 12 + i * LINE_HEIGHT,
          "fill",
          colour);
    }
  }

  /** The line breaks at a gap. */
  private String line(Curve curve, Axis time, Axis values) {
    var path = new StringBuilder();
    double last = 0;
    for (Envelope.Slice slice : curve.slices()) {
      boolean falls = Math.abs(last - slice.high()) < Math.abs(last - slice.low());
      boolean starts = path.isEmpty() || slice.followsGap();
      last = falls ? slice.low() : slice.high();
      path.append(starts ? 'M' : ' ')
          .append(round(time.place(seconds(slice.firstTime()))))
          .append(' ')
          .append(round(values.place(falls ? slice.high() : slice.low())));
      if (starts || slice.high() > slice.low()) {
        path.append(' ')
            .append(round(time.place(seconds(slice.lastTime()))))
            .append(' ')
            .append(round(values.place(last)));
      }
    }
    return path.toString();
  }

  private double seconds(long time) {
    return (double) (time - streams.window.zero()) / 1e9;
  }

  private static double round(double place) {
    return (double) Math.round(place * 10) / 10;
  }

  private static void shape(XMLStreamWriter svg, String name, Object... attributes)
      throws XMLStreamException {
    svg.writeCharacters("\n");
    svg.writeEmptyElement(name);
    attributes(svg, attributes);
  }

  private static void text(XMLStreamWriter svg, String text, Object... attributes)
      throws XMLStreamException {
    svg.writeCharacters("\n");
    svg.writeStartElement("text");
    attributes(svg, attributes);
    // XML has no way to write these characters.
    svg.writeCharacters(SafeText.shorten(text, 120).replaceAll("[\\p{Cs}\\x{FFFE}\\x{FFFF}]", "?"));
    svg.writeEndElement();
  }

  private static void attributes(XMLStreamWriter svg, Object... namesAndValues)
      throws XMLStreamException {
    for (int i = 0; i < namesAndValues.length; i += 2) {
      svg.writeAttribute(namesAndValues[i].toString(), namesAndValues[i + 1].toString());
    }
  }
}
