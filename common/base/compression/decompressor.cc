#include "common/base/compression/decompressor.h"

#include <brotli/decode.h>
#include <zstd.h>
#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <array>
#include <new>

#include "common/base/util/error.h"

namespace om {

class Decompressor::Codec {
 public:
  Codec() = default;
  Codec(const Codec&) = delete;
  Codec& operator=(const Codec&) = delete;
  virtual ~Codec() = default;

  // Advances both arguments past what it read and wrote. Returns whether a stream ended there.
  virtual bool step(std::string_view& input, std::span<char>& output) = 0;
};

namespace {

[[noreturn]] void refuse_as_damaged(std::string_view format) {
  throw Error("the " + std::string(format) + " data is damaged");
}

class ZlibCodec final : public Decompressor::Codec {
 public:
  static constexpr int kDetectHeader = MAX_WBITS + 32;
  static constexpr int kNoHeader = -MAX_WBITS;

  explicit ZlibCodec(int window_bits) {
    if (inflateInit2(&stream_, window_bits) != Z_OK) throw std::bad_alloc();
  }
  ~ZlibCodec() override { inflateEnd(&stream_); }

  bool step(std::string_view& input, std::span<char>& output) override {
    const auto offered = static_cast<uInt>(std::min(input.size(), kMaxRecordBytes));
    const auto room = static_cast<uInt>(std::min(output.size(), kMaxRecordBytes));
    stream_.next_in = reinterpret_cast<const Bytef*>(input.data());
    stream_.avail_in = offered;
    stream_.next_out = reinterpret_cast<Bytef*>(output.data());
    stream_.avail_out = room;
    const int status = inflate(&stream_, Z_SYNC_FLUSH);
    input.remove_prefix(offered - stream_.avail_in);
    output = output.subspan(room - stream_.avail_out);
    if (status == Z_OK || status == Z_BUF_ERROR) return false;
    if (status != Z_STREAM_END) refuse_as_damaged("gzip or deflate");
    inflateReset(&stream_);
    return true;
  }

 private:
  z_stream stream_{};
};

class BrotliCodec final : public Decompressor::Codec {
 public:
  bool step(std::string_view& input, std::span<char>& output) override {
    if (!state_) state_.reset(BrotliDecoderCreateInstance(nullptr, nullptr, nullptr));
    if (!state_) throw std::bad_alloc();
    std::size_t unread = input.size();
    std::size_t room = output.size();
    const auto* from = reinterpret_cast<const std::uint8_t*>(input.data());
    auto* to = reinterpret_cast<std::uint8_t*>(output.data());
    const auto result = BrotliDecoderDecompressStream(state_.get(), &unread, &from, &room, &to, nullptr);
    input.remove_prefix(input.size() - unread);
    output = output.last(room);
    if (result == BROTLI_DECODER_RESULT_ERROR) refuse_as_damaged("brotli");
    if (result == BROTLI_DECODER_RESULT_SUCCESS) state_.reset();
    return !state_;
  }

 private:
  std::unique_ptr<BrotliDecoderState, void (*)(BrotliDecoderState*)> state_{nullptr,
                                                                            BrotliDecoderDestroyInstance};
};

class ZstdCodec final : public Decompressor::Codec {
 public:
  ZstdCodec() {
    if (!context_) throw std::bad_alloc();
  }

  bool step(std::string_view& input, std::span<char>& output) override {
    ZSTD_inBuffer from{input.data(), input.size(), 0};
    ZSTD_outBuffer to{output.data(), output.size(), 0};
    const std::size_t result = ZSTD_decompressStream(context_.get(), &to, &from);
    if (ZSTD_isError(result)) refuse_as_damaged("zstd");
    input.remove_prefix(from.pos);
    output = output.subspan(to.pos);
    return result == 0;
  }

 private:
  std::unique_ptr<ZSTD_DCtx, std::size_t (*)(ZSTD_DCtx*)> context_{ZSTD_createDCtx(), ZSTD_freeDCtx};
};

std::unique_ptr<Decompressor::Codec> codec_for(Compression compression) {
  switch (compression) {
    case Compression::kGzip: return std::make_unique<ZlibCodec>(ZlibCodec::kDetectHeader);
    case Compression::kRawDeflate: return std::make_unique<ZlibCodec>(ZlibCodec::kNoHeader);
    case Compression::kBrotli: return std::make_unique<BrotliCodec>();
    case Compression::kZstd: break;
  }
  return std::make_unique<ZstdCodec>();
}

std::string describe_size(std::uint64_t bytes) {
  return bytes % kMiB == 0 ? std::to_string(bytes / kMiB) + " MiB" : std::to_string(bytes) + " bytes";
}

}  // namespace

Decompressor::Decompressor(Compression compression, std::uint64_t limit)
    : codec_(codec_for(compression)), limit_(limit) {}
Decompressor::Decompressor(Decompressor&&) noexcept = default;
Decompressor& Decompressor::operator=(Decompressor&&) noexcept = default;
Decompressor::~Decompressor() = default;

std::size_t Decompressor::read(std::string_view& input, std::span<char> output) {
  // Call the codec even without input while a stream is unfinished: it may have output that did not fit last
  // time.
  while (!input.empty() || !complete_) {
    std::span<char> room = output;
    complete_ = codec_->step(input, room);
    const std::size_t size = output.size() - room.size();
    produced_ += size;
    if (produced_ > limit_) throw Error("the data expands beyond the limit of " + describe_size(limit_));
    if (size > 0 || input.empty()) return size;
  }
  return 0;
}

void Decompressor::feed(std::string_view input, const std::function<void(std::string_view)>& sink) {
  if (input.empty()) return;
  std::array<char, 16 * kKiB> buffer;
  while (const std::size_t size = read(input, buffer)) sink({buffer.data(), size});
}

std::string decompress(Compression compression, std::string_view input, std::uint64_t limit) {
  Decompressor decompressor(compression, limit);
  std::string text;
  decompressor.feed(input, [&](std::string_view piece) { text += piece; });
  if (!decompressor.complete()) throw Error("the compressed data is cut short");
  return text;
}

}  // namespace om
