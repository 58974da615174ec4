package io.rdmaconnect.cli.export;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.compression.CompressionCodecFactory.BytesInputCompressor;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.CodecFactory;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.DelegatingPositionOutputStream;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.apache.parquet.schema.MessageType;

/** Compresses pages and writes them in row groups, on another thread while the next are filled. */
final class ParquetFile {
  /** A row group is held in the heap until it is full. */
  private static final long ROW_GROUP_BYTES = 16 << 20;

  private static final int MOST_PAGE_ROWS = 8192;

  final int pageRows;
  private final long groupRows;
  private final MessageType schema;
  private final ParquetFileWriter writer;
  private final CodecFactory codecs = new CodecFactory(new PlainParquetConfiguration(), 64 << 10);
  private CompletableFuture<ParquetPage[]> emptied;

  // Whoever writes uses these, and joining emptied hands them on.
  private ColumnChunkPageWriteStore group;
  private long rowsInGroup;

  ParquetFile(MessageType schema, OutputStream out) throws IOException {
    this.schema = schema;
    groupRows = Math.max(1, ROW_GROUP_BYTES / Long.BYTES / schema.getFieldCount());
    pageRows = Math.clamp(groupRows / 8, 1, MOST_PAGE_ROWS);
    emptied = CompletableFuture.completedFuture(newPages());
    group = newGroup();
    writer =
        new ParquetFileWriter(
            new Target(out),
            schema,
            ParquetFileWriter.Mode.CREATE,
            ROW_GROUP_BYTES,
            0,
            null,
            ParquetProperties.builder().build());
    writer.start();
  }

  /** An empty page for each column. */
  ParquetPage[] newPages() {
    return schema.getColumns().stream()
        .map(column -> new ParquetPage(column, pageRows))
        .toArray(ParquetPage[]::new);
  }

  /** Takes pages that hold this many rows, and gives empty ones for them. */
  ParquetPage[] exchange(ParquetPage[] full, int rows) throws IOException {
    ParquetPage[] empty = awaitWritten();
    emptied = CompletableFuture.supplyAsync(() -> write(full, rows));
    return empty;
  }

  void finish(Map<String, String> metadata) throws IOException {
    var _ = awaitWritten();
    if (rowsInGroup > 0) {
      endGroup();
    }
    writer.end(metadata);
    codecs.release();
  }

  private ParquetPage[] awaitWritten() throws IOException {
    try {
      return emptied.join();
    } catch (CompletionException e) {
      switch (e.getCause()) {
        case UncheckedIOException failed -> throw failed.getCause();
        case Error error -> throw error;
        case null, default -> throw e;
      }
    }
  }

  private ParquetPage[] write(ParquetPage[] pages, int rows) {
    try {
      for (ParquetPage page : pages) {
        page.moveTo(group.getPageWriter(page.column));
      }
      rowsInGroup += rows;
      if (rowsInGroup + pageRows > groupRows) {
        endGroup();
        group = newGroup();
      }
      return pages;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void endGroup() throws IOException {
    writer.startBlock(rowsInGroup);
    group.flushToFileWriter(writer);
    writer.endBlock();
    group.close();
    rowsInGroup = 0;
  }

  private ColumnChunkPageWriteStore newGroup() {
    BytesInputCompressor snappy = codecs.getCompressor(CompressionCodecName.SNAPPY);
    return ColumnChunkPageWriteStore.builder()
        .withCompressorProvider(_ -> snappy)
        .withSchema(schema)
        .withAllocator(HeapByteBufferAllocator.getInstance())
        .build();
  }

  /** The library's own local file makes a system call for every 8 KiB. */
  private static final class Target extends DelegatingPositionOutputStream implements OutputFile {
    private long position;

    Target(OutputStream out) {
      super(out);
    }

    @Override
    public void write(int oneByte) throws IOException {
      super.write(oneByte);
      position++;
    }

    @Override
    public void write(byte[] bytes) throws IOException {
      write(bytes, 0, bytes.length);
    }

    @Override
    public void write(byte[] bytes, int from, int length) throws IOException {
      super.write(bytes, from, length);
      position += length;
    }

    @Override
    public long getPos() {
      return position;
    }

    @Override
    public PositionOutputStream create(long blockSizeHint) {
      return this;
    }

    @Override
    public PositionOutputStream createOrOverwrite(long blockSizeHint) {
      return this;
    }

    @Override
    public boolean supportsBlockSize() {
      return false;
    }

    @Override
    public long defaultBlockSize() {
      return 0;
    }
  }
}
