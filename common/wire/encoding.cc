#include "common/wire/encoding.h"

#include "common/base/util/error.h"

namespace om::wire {
namespace {

constexpr std::size_t kMaxEncodings = 3;

Compression compression_named(std::string_view encoding, char first_byte) {
  if (encoding == "gzip" || encoding == "x-gzip") return Compression::kGzip;
  if (encoding == "br") return Compression::kBrotli;
  if (encoding == "zstd") return Compression::kZstd;
  if (encoding != "deflate")
    throw Error("the body has a Content-Encoding other than gzip, deflate, br or zstd");
  // The standard wraps deflate in a zlib header, whose low four bits are 8. Some servers leave it out.
  return (first_byte & 0x0F) == 8 ? Compression::kGzip : Compression::kRawDeflate;
}

}  // namespace

BodyDecoder::BodyDecoder(const Headers& headers) {
  for (std::string& encoding : headers.tokens("content-encoding")) {
    if (layers_.size() == kMaxEncodings) throw Error("the body has too many encodings");
    if (encoding != "identity") layers_.insert(layers_.begin(), {std::move(encoding)});
  }
}

void BodyDecoder::pass(std::size_t index, std::string_view bytes, const Sink& sink) {
  if (bytes.empty()) return;
  if (index == layers_.size()) {
    check_body_size(size_ += bytes.size());
    sink(bytes);
    return;
  }
  Layer& layer = layers_[index];
  if (!layer.decompressor) layer.decompressor.emplace(compression_named(layer.encoding, bytes.front()));
  layer.decompressor->feed(bytes, [&](std::string_view inner) { pass(index + 1, inner, sink); });
}

std::string decode_body(const Headers& headers, std::string body) {
  if (!headers.has("content-encoding")) {
    if (body.starts_with("\x1F\x8B")) return decompress(Compression::kGzip, body);
    if (body.starts_with("\x28\xB5\x2F\xFD")) return decompress(Compression::kZstd, body);
    return body;
  }
  std::string decoded;
  BodyDecoder(headers).feed(body, [&](std::string_view piece) { decoded += piece; });
  return decoded;
}

void check_body_size(std::size_t size) {
  if (size > kMaxRecordBytes) {
    throw Error("the body is beyond the limit of " + std::to_string(kMaxRecordBytes / kMiB) + " MiB");
  }
}

}  // namespace om::wire
