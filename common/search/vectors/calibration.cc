#include "common/search/vectors/calibration.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "common/base/os/files.h"
#include "common/base/util/hash.h"
#include "common/search/index/bytes.h"
#include "common/search/simd/simd.h"

namespace om::vectors {
namespace {

// Increase this after any change to the cache's file formats, or to the text that is embedded.
constexpr std::uint64_t kCacheVersion = 2;

constexpr std::string_view kUnrelated[] = {
    "The volcano last erupted in the seventeenth century.",
    "Could you check why the build is failing on my branch?",
    "Prefers window seats.",
    "How many minutes does an egg need?",
    "The committee postponed its vote until spring.",
    "My daughter starts school next week and I am a bit nervous.",
    "SELECT name FROM customers WHERE id = 42",
    "Thanks, that looks good to me!",
    "Copper conducts heat better than steel.",
    "Is a retired bus driver.",
    "Who won the cup final last year?",
    "The invoice was paid twice by mistake.",
    "Write a short poem about the moon.",
    "The function returns null when the list is empty.",
    "We spent the afternoon walking by the river.",
    "Has a sore throat.",
    "What time does the train to the airport leave?",
    "Interest rates rose for the third month running.",
    "The button should be blue, with rounded corners.",
    "She plays the trumpet in a brass band.",
    "Translate this letter into Italian.",
    "Permission denied while opening the log file.",
    "I have been feeling much happier lately.",
    "Whales migrate thousands of miles each year.",
    "The contract can be ended with a month's notice.",
    "Fold the flour gently into the batter.",
    "Explain the proof of this theorem step by step.",
    "The tap in the bathroom keeps dripping.",
    "Wants the meeting notes by email.",
    "The emperor's army crossed the mountains in winter.",
    "Restart the router and try the connection again.",
    "That jacket is too expensive for me.",
};

float cosine(const Vector& a, const Vector& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0F);
}

void put_numbers(std::string& out, std::span<const float> numbers) {
  index::put_string(out, {reinterpret_cast<const char*>(numbers.data()), numbers.size_bytes()});
}

Vector take_numbers(std::string_view& in) {
  const std::string_view bytes = index::take_string(in);
  Vector numbers(bytes.size() / sizeof(float));
  if (numbers.empty()) throw index::Unusable();
  std::memcpy(numbers.data(), bytes.data(), numbers.size() * sizeof(float));
  return numbers;
}

}  // namespace

Path folder_of(const Store& store) { return store.index() / "vectors"; }

Calibration Calibration::measure(embedding::Embedder& embedder) {
  std::vector<Vector> vectors =
      embedder.embed(std::vector<std::string>(std::begin(kUnrelated), std::end(kUnrelated)));
  Calibration calibration;
  calibration.tag_ = embedder.tag();
  calibration.is_of_transformer_ = embedder.is_transformer();
  calibration.probe_ = vectors.front();
  calibration.mean_.resize(calibration.probe_.size());
  for (const Vector& vector : vectors) {
    for (std::size_t at = 0; at < vector.size(); ++at)
      calibration.mean_[at] += vector[at] / std::size(kUnrelated);
  }

  for (Vector& vector : vectors) vector = calibration.centred({&vector, 1});
  double squares = 0;
  for (std::size_t at = 0; at < vectors.size(); ++at) {
    for (std::size_t other = 0; other < at; ++other)
      squares += std::pow(cosine(vectors[at], vectors[other]), 2);
  }
  constexpr std::size_t kPairs = std::size(kUnrelated) * (std::size(kUnrelated) - 1) / 2;
  // The spread is at least that of random vectors, and is capped so that high similarities stay reachable.
  const double by_chance = 1.0 / static_cast<double>(calibration.dimensions());
  calibration.spread_ = static_cast<float>(std::min(std::sqrt(std::max(squares / kPairs, by_chance)), 0.125));
  calibration.id_ = hash(calibration.body(), kCacheVersion);
  return calibration;
}

std::optional<Calibration> Calibration::load(const Store& store) {
  const std::string bytes = read_file_if_exists(folder_of(store) / "frame").value_or("");
  std::string_view in = bytes;
  try {
    Calibration calibration;
    calibration.id_ = index::take<std::uint64_t>(in);
    if (calibration.id_ != hash(in, kCacheVersion)) return std::nullopt;
    calibration.tag_ = index::take_string(in);
    calibration.is_of_transformer_ = index::take_varint(in) != 0;
    calibration.mean_ = take_numbers(in);
    calibration.probe_ = take_numbers(in);
    calibration.spread_ = take_numbers(in).front();
    return calibration;
  } catch (const index::Unusable&) {
    return std::nullopt;
  }
}

std::string Calibration::body() const {
  std::string body;
  index::put_string(body, tag_);
  index::put_varint(body, is_of_transformer_ ? 1 : 0);
  put_numbers(body, mean_);
  put_numbers(body, probe_);
  put_numbers(body, {&spread_, 1});
  return body;
}

void Calibration::save(const WriteAccess& access) const {
  const Path path = folder_of(access.store()) / "frame";
  const std::string bytes = std::string(index::bytes_of(id_)) + body();
  if (read_file_if_exists(path) != bytes) replace_file(path, bytes, Durability::kCache);
}

std::string Calibration::probe() { return std::string(kUnrelated[0]); }

// Allows a small difference, because a server's results vary slightly with the batch size.
bool Calibration::recognises(const Vector& of_probe) const {
  return of_probe.size() == probe_.size() && (of_probe == probe_ || cosine(of_probe, probe_) > 0.99);
}

std::size_t Calibration::width() const {
  constexpr std::size_t kStep = 8 * simd::kStride;
  return (dimensions() + kStep - 1) / kStep * kStep;
}

Vector Calibration::centred(std::span<const Vector> parts) const {
  Vector sum(width());
  for (const Vector& part : parts) {
    if (part.size() != dimensions())
      throw Error("the size of the model's vectors has changed", "run om-dream");
    if (cosine(part, part) == 0) continue;
    for (std::size_t at = 0; at < part.size(); ++at) sum[at] += part[at] - mean_[at];
  }
  embedding::normalise(sum);
  return sum;
}

std::vector<Vector> Calibration::each_centred(std::span<const Vector> vectors) const {
  std::vector<Vector> all;
  all.reserve(vectors.size());
  for (const Vector& vector : vectors) all.push_back(centred({&vector, 1}));
  return all;
}

}  // namespace om::vectors
