package io.rdmaconnect.formats.avro;

import io.rdmaconnect.common.SafeText;
import io.rdmaconnect.formats.FormatException;
import io.rdmaconnect.formats.Sample;
import io.rdmaconnect.formats.SampleReader;
import io.rdmaconnect.formats.Signals;
import java.io.IOException;
import java.io.InputStream;
import org.apache.avro.file.DataFileReader;
import org.jspecify.annotations.Nullable;

/** Reads a container file with Avro's reader. */
final class AvroContainer implements SampleReader {
  private final WholeBlocks blocks;
  private final AvroRecordReader records;
  private Signals named = Signals.UNDECLARED;
  private @Nullable DataFileReader<Sample> file;
  private long count;

  AvroContainer(InputStream in, Signals signals) {
    this.blocks = new WholeBlocks(in);
    this.records = new AvroRecordReader(signals);
  }

  @Override
  public boolean read(Sample into) throws IOException {
    count++;
    while (!readFromBlock(into)) {
      if (!blocks.advance()) {
        return false;
      }
    }
    named = count == 1 ? records.signalsOf(into) : named;
    return true;
  }

  @Override
  public Signals signals() {
    return named;
  }

  private boolean readFromBlock(Sample into) {
    try {
      if (blocks.isFresh() && file != null) {
        file.seek(0);
      } else if (blocks.isFresh()) {
        file = new DataFileReader<>(blocks, records);
      }
      return file != null && file.hasNext() && file.next(into) != null;
    } catch (FormatException fault) {
      throw fault;
    } catch (IOException | RuntimeException | LinkageError | StackOverflowError fault) {
      // Avro loads a library for some compressions, and recurses into a schema.
      throw WholeBlocks.damaged(SafeText.shorten(String.valueOf(fault.getMessage()), 200));
    }
  }

  @Override
  public String position() {
    return "Sample " + count;
  }
}
