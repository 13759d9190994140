package dev.dovetail.exec.format.parquet;

import com.aayushatharva.brotli4j.Brotli4jLoader;
import com.github.luben.zstd.util.Native;
import dev.dovetail.exec.format.FileErrors;
import dev.dovetail.exec.format.FileOptions;
import dev.hardwood.metadata.CompressionCodec;
import java.util.Locale;
import java.util.Objects;
import org.xerial.snappy.Snappy;
import org.xerial.snappy.SnappyError;

/** The ways in which pages are compressed, and whether each works on this machine. */
final class Codecs {
  private Codecs() {}

  /** What the COMPRESSION option asks for. */
  static CompressionCodec toWrite(FileOptions options) {
    String name = Objects.requireNonNullElse(options.text("compression"), "snappy");
    CompressionCodec codec =
        switch (name.toLowerCase(Locale.ROOT)) {
          case "snappy" -> CompressionCodec.SNAPPY;
          case "zstd" -> CompressionCodec.ZSTD;
          case "gzip" -> CompressionCodec.GZIP;
          case "lz4", "lz4_raw" -> CompressionCodec.LZ4_RAW;
          case "brotli" -> CompressionCodec.BROTLI;
          case "uncompressed", "none" -> CompressionCodec.UNCOMPRESSED;
          default ->
              throw FileOptions.invalid(
                  "compression",
                  "must be snappy, zstd, gzip, lz4, brotli or uncompressed, not "
                      + FileErrors.quote(name));
        };
    load(codec);
    return codec;
  }

  /** Loads a codec's native code, so that a failure to do so is not blamed on a file. */
  static void load(CompressionCodec codec) {
    try {
      switch (codec) {
        case SNAPPY -> Snappy.maxCompressedLength(0);
        case ZSTD -> Native.load();
        case BROTLI -> Brotli4jLoader.ensureAvailability();
        case LZO -> throw new UnsupportedOperationException("compression with LZO");
        case UNCOMPRESSED, GZIP, LZ4, LZ4_RAW -> {}
      }
    } catch (LinkageError | SnappyError e) {
      throw FileErrors.codecCannotLoad(codec.name(), e);
    }
  }
}
