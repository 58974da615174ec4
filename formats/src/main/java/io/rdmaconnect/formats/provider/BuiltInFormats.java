package io.rdmaconnect.formats.provider;

import io.rdmaconnect.formats.Comtrade;
import io.rdmaconnect.formats.FileOptions;
import io.rdmaconnect.formats.FormatProvider;
import io.rdmaconnect.formats.FormatSettings;
import io.rdmaconnect.formats.Formats;
import io.rdmaconnect.formats.SampleCodec;
import io.rdmaconnect.formats.SampleReader;
import io.rdmaconnect.formats.Signals;
import io.rdmaconnect.formats.avro.AvroCodec;
import io.rdmaconnect.formats.binary.OpalAsyncIpCodec;
import io.rdmaconnect.formats.binary.RawCodec;
import io.rdmaconnect.formats.binary.VillasBinaryCodec;
import io.rdmaconnect.formats.binary.VillasInfinibandCodec;
import io.rdmaconnect.formats.comtrade.ComtradeReader;
import io.rdmaconnect.formats.json.JsonCodec;
import io.rdmaconnect.formats.json.JsonKafkaCodec;
import io.rdmaconnect.formats.json.JsonLineSource;
import io.rdmaconnect.formats.json.JsonLineSyntax;
import io.rdmaconnect.formats.json.JsonLinesCodec;
import io.rdmaconnect.formats.protobuf.ProtobufCodec;
import io.rdmaconnect.formats.text.CsvCodec;
import io.rdmaconnect.formats.text.VillasHumanCodec;
import java.io.InputStream;
import java.util.LinkedHashMap;
import java.util.SequencedMap;
import java.util.function.Function;

/** To add a format, write its {@link SampleCodec} and give it a line here. */
public final class BuiltInFormats extends FormatProvider {
  @Override
  protected SequencedMap<String, Function<FormatSettings, SampleCodec>> codecs() {
    var codecs = new LinkedHashMap<String, Function<FormatSettings, SampleCodec>>();
    codecs.put(Formats.DEFAULT, VillasInfinibandCodec::new);
    codecs.put("villas.binary", VillasBinaryCodec::bigEndian);
    codecs.put("villas.web", VillasBinaryCodec::littleEndian);
    codecs.put("villas.human", VillasHumanCodec::new);
    codecs.put("json", JsonCodec::new);
    codecs.put("json.kafka", JsonKafkaCodec::new);
    codecs.put("jsonl", JsonLinesCodec::new);
    codecs.put("csv", settings -> new CsvCodec(settings, ','));
    codecs.put("tsv", settings -> new CsvCodec(settings, '\t'));
    codecs.put("raw", RawCodec::raw);
    codecs.put("gtnet", RawCodec::gtnet);
    codecs.put("opal.asyncip", OpalAsyncIpCodec::new);
    codecs.put("protobuf", ProtobufCodec::new);
    codecs.put("avro", AvroCodec::new);
    return codecs;
  }

  @Override
  protected LineSyntax newLineSyntax() {
    return new JsonLineSyntax();
  }

  @Override
  protected LineSource openLines(InputStream in, Signals signals, int maxLineChars) {
    return JsonLineSource.ofFile(in, signals, maxLineChars);
  }

  @Override
  protected SampleReader openComtrade(
      InputStream config, Comtrade.DataFile data, Signals signals, FileOptions options) {
    return new ComtradeReader(config, data, signals, options);
  }
}
