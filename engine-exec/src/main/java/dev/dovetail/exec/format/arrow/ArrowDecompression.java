package dev.dovetail.exec.format.arrow;

import com.github.luben.zstd.ZstdInputStream;
import dev.dovetail.exec.format.FileErrors;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.compression.AbstractCompressionCodec;
import org.apache.arrow.vector.compression.CompressionCodec;
import org.apache.arrow.vector.compression.CompressionUtil;
import org.apache.arrow.vector.compression.CompressionUtil.CodecType;
import org.apache.arrow.vector.compression.NoCompressionCodec;
import org.apache.commons.compress.compressors.lz4.FramedLZ4CompressorInputStream;

/**
 * Unpacks the buffers of an Arrow file. A buffer starts with the length that it claims to unpack
 * to, which is checked before and after. LZ4 comes from Commons Compress, since lz4-java cannot
 * read the linked blocks that pyarrow writes.
 */
record ArrowDecompression(ScopedAllocator allocator) implements CompressionCodec.Factory {
  private static final int STEP_BYTES = 1 << 16;

  /** The most that each format can pack into a byte. */
  private static final long LZ4_RATIO = 1 << 8;

  private static final long ZSTD_RATIO = 1 << 15;

  @Override
  public CompressionCodec createCodec(CodecType type) {
    return type == CodecType.NO_COMPRESSION ? NoCompressionCodec.INSTANCE : new Codec(type);
  }

  @Override
  public CompressionCodec createCodec(CodecType type, int level) {
    return createCodec(type);
  }

  private final class Codec extends AbstractCompressionCodec {
    private final CodecType type;

    Codec(CodecType type) {
      this.type = type;
    }

    @Override
    public CodecType getCodecType() {
      return type;
    }

    @Override
    protected ArrowBuf doCompress(BufferAllocator unused, ArrowBuf plain) {
      throw new UnsupportedOperationException("this codec only reads");
    }

    @Override
    protected ArrowBuf doDecompress(BufferAllocator unused, ArrowBuf buffer) {
      long length = readUncompressedLength(buffer);
      long start = CompressionUtil.SIZE_OF_UNCOMPRESSED_LENGTH;
      byte[] packed = new byte[Math.toIntExact(buffer.writerIndex() - start)];
      buffer.getBytes(start, packed);
      if (length < 0
          || length > packed.length * (type == CodecType.ZSTD ? ZSTD_RATIO : LZ4_RATIO)) {
        throw new IllegalArgumentException("a buffer claims more than it could unpack to");
      }
      ArrowBuf plain = allocator.unpackedBuffer(length);
      try (InputStream in = unpack(new ByteArrayInputStream(packed))) {
        byte[] step = new byte[(int) Math.min(STEP_BYTES, length + 1)];
        long at = 0;
        for (int count; (count = in.read(step)) >= 0; at += count) {
          if (at + count > length) {
            throw new IOException("a buffer unpacks to more than it claims");
          }
          plain.setBytes(at, step, 0, count);
        }
        if (at < length) {
          throw new IOException("a buffer unpacks to less than it claims");
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e.getMessage(), e);
      }
      return plain.writerIndex(length);
    }

    private InputStream unpack(InputStream packed) throws IOException {
      try {
        return type == CodecType.ZSTD
            ? new ZstdInputStream(packed)
            : new FramedLZ4CompressorInputStream(packed);
      } catch (LinkageError e) {
        throw FileErrors.codecCannotLoad(type.name(), e);
      }
    }
  }
}
