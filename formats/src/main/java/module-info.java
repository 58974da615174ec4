import org.jspecify.annotations.NullMarked;

/** Turns bytes into samples and back. */
@NullMarked
module io.rdmaconnect.formats {
  requires transitive io.rdmaconnect.common;
  requires com.fasterxml.jackson.databind;
  requires com.fasterxml.jackson.dataformat.csv;
  requires com.google.protobuf;
  requires org.apache.avro;

  exports io.rdmaconnect.formats;

  uses io.rdmaconnect.formats.FormatProvider;

  provides io.rdmaconnect.formats.FormatProvider with
      io.rdmaconnect.formats.provider.BuiltInFormats;
}
