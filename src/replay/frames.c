#include "replay/frames.h"

#ifdef MYR_LIBC_ONLY
#include <string.h>

enum { LARGEST_BLOCK = 128 << 10, BLOCK_HEADER_SIZE = 3 }; /* bytes */

/* A frame of raw blocks (RFC 8878, section 3.1.1), which zstd reads like any other. Its header is
 * the magic number, no flags, and a window of one block. */
bool myr_write_frame(myr_frame_writer *writer, const void *bytes, size_t size, myr_buffer *out) {
  static const unsigned char header[] = {0x28, 0xb5, 0x2f, 0xfd, 0, 7 << 3};
  size_t blocks = size ? (size - 1) / LARGEST_BLOCK + 1 : 1;
  (void)writer;
  out->size = 0;
  unsigned char *to =
      (void *)myr_buffer_extend(out, sizeof header + blocks * BLOCK_HEADER_SIZE + size);
  if (!to)
    return false;
  memcpy(to, header, sizeof header);
  to += sizeof header;
  for (size_t block = 0; block < blocks; block++) {
    bool is_last = block + 1 == blocks;
    size_t first = block * LARGEST_BLOCK, length = is_last ? size - first : LARGEST_BLOCK;
    for (uint32_t i = 0; i < BLOCK_HEADER_SIZE; i++)
      *to++ = (unsigned char)((length << 3 | is_last) >> i * 8);
    memcpy(to, (const char *)bytes + first, length);
    to += length;
  }
  return true;
}

void myr_frame_writer_free(myr_frame_writer *writer) {
  (void)writer;
}
#else
#include <zstd.h>

enum { FASTEST_LEVEL = 1 };

bool myr_write_frame(myr_frame_writer *writer, const void *bytes, size_t size, myr_buffer *out) {
  if (!writer->compressor) {
    if (!(writer->compressor = ZSTD_createCCtx()))
      return false;
    ZSTD_CCtx_setParameter(writer->compressor, ZSTD_c_compressionLevel, FASTEST_LEVEL);
    ZSTD_CCtx_setParameter(writer->compressor, ZSTD_c_checksumFlag, 1);
  }
  out->size = 0;
  char *room = myr_buffer_extend(out, ZSTD_compressBound(size));
  size_t stored = room ? ZSTD_compress2(writer->compressor, room, out->size, bytes, size) : 0;
  out->size = ZSTD_isError(stored) ? 0 : stored;
  return out->size != 0;
}

void myr_frame_writer_free(myr_frame_writer *writer) {
  ZSTD_freeCCtx(writer->compressor);
}
#endif
