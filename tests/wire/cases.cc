#include "tests/wire/cases.h"

#include <openssl/evp.h>

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>

#include "common/base/json/document.h"
#include "common/base/os/files.h"
#include "common/base/util/strings.h"
#include "tests/support/sandbox.h"

namespace om::test {
namespace {

Headers read_headers(json::Value object) {
  Headers headers;
  for (const auto [name, value] : object.members()) headers.add(name, value.str());
  return headers;
}

WireCase read_case(const Path& folder) {
  const json::Document request(read_file(folder / "request.json"));
  const json::Document response(read_file(folder / "response.json"));
  const json::Document expected(read_file(folder / "expected.json"));
  const std::string url(request.root()["url"].str());
  return {.name = folder.filename(),
          .url = url,
          .request = {std::string(request.root()["method"].str()), Url::parse(url).value(),
                      read_headers(request.root()["headers"]), now()},
          .request_body = read_file(folder / "request.body"),
          .status = static_cast<int>(response.root()["status"].integer().value()),
          .response_headers = read_headers(response.root()["headers"]),
          .response_body = read_file(folder / "response.body"),
          .expected = expected.root()["user"] ? std::optional(read_turn(expected.root())) : std::nullopt};
}

std::string frame(unsigned first_byte, std::string_view payload, bool masked) {
  const int size_bytes = payload.size() < 126 ? 0 : payload.size() < 65536 ? 2 : 8;
  const std::size_t short_size = size_bytes == 0 ? payload.size() : size_bytes == 2 ? 126 : 127;
  std::string bytes{static_cast<char>(first_byte), static_cast<char>(short_size | (masked ? 0x80 : 0))};
  for (int at = size_bytes - 1; at >= 0; --at) bytes += static_cast<char>(payload.size() >> (8 * at));
  const std::string_view mask = masked ? "\x81\x02m\xF3" : "";
  bytes += mask;
  for (std::size_t at = 0; at < payload.size(); ++at)
    bytes += static_cast<char>(payload[at] ^ (masked ? mask[at % 4] : 0));
  return bytes;
}

std::string deflate_message(z_stream& stream, std::string_view text) {
  std::string packed(2 * text.size() + 64, '\0');
  stream.next_in = reinterpret_cast<const Bytef*>(text.data());
  stream.avail_in = static_cast<uInt>(text.size());
  stream.next_out = reinterpret_cast<Bytef*>(packed.data());
  stream.avail_out = static_cast<uInt>(packed.size());
  deflate(&stream, Z_SYNC_FLUSH);
  return packed.substr(0, packed.size() - stream.avail_out - 4);
}

}  // namespace

WireCase wire_case(std::string_view name) {
  return read_case(source_directory() / "tests/wire/cases" / name);
}

std::vector<WireCase> wire_cases() { return wire_cases(source_directory() / "tests/wire/cases"); }

std::vector<WireCase> wire_cases(const Path& folder) {
  std::vector<WireCase> cases;
  for (const std::string& name : list_directory(folder)) cases.push_back(read_case(folder / name));
  if (cases.empty()) throw Error("no cases in " + folder.string());
  return cases;
}

std::vector<std::string> summaries(const std::vector<Turn>& turns) {
  std::vector<std::string> lines;
  lines.reserve(turns.size());
  for (const Turn& turn : turns) lines.push_back(turn.source + ": " + turn.user + " => " + turn.assistant);
  return lines;
}

std::vector<std::string> summaries(const std::optional<Turn>& turn) {
  return summaries(turn ? std::vector{*turn} : std::vector<Turn>());
}

bool are_one_turn(const Turn& a, const Turn& b) {
  const std::vector<std::uint64_t> keys = identity_keys(a);
  return std::ranges::find_first_of(keys, identity_keys(b)) != keys.end();
}

WireCase with_text(WireCase given, std::string_view from, std::string_view to) {
  for (std::string* body : {&given.request_body, &given.response_body}) {
    for (std::size_t at = body->find(from); at != std::string::npos; at = body->find(from, at + to.size())) {
      body->replace(at, from.size(), to);
    }
  }
  return given;
}

std::string base64_of(std::string_view bytes) {
  std::string text((bytes.size() + 2) / 3 * 4, '\0');
  EVP_EncodeBlock(reinterpret_cast<unsigned char*>(text.data()),
                  reinterpret_cast<const unsigned char*>(bytes.data()), static_cast<int>(bytes.size()));
  return text;
}

std::string websocket_frames(std::string_view body, Framing framing) {
  constexpr unsigned kLast = 0x80, kDeflated = 0x40, kText = 0x01, kPing = 0x09;
  z_stream stream{};
  deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, -MAX_WBITS, MAX_MEM_LEVEL, Z_DEFAULT_STRATEGY);
  std::string frames;
  for (const std::string_view line : split(trim(body), '\n')) {
    const std::string message = framing.deflated ? deflate_message(stream, line) : std::string(line);
    for (std::size_t at = 0; at < message.size(); at += framing.fragment) {
      const bool is_last = at + framing.fragment >= message.size();
      const unsigned opening = at > 0 ? 0 : framing.deflated ? kText | kDeflated : kText;
      frames += frame(opening | (is_last ? kLast : 0), message.substr(at, framing.fragment), framing.masked);
      if (!is_last) frames += frame(kPing | kLast, "{}", framing.masked);
    }
  }
  deflateEnd(&stream);
  return frames;
}

}  // namespace om::test
