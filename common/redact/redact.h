// Takes secrets out of text before it is written anywhere. See om-score(1) for what counts as one.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "common/config/config.h"
#include "common/records/memory.h"
#include "common/records/turn.h"

namespace om {

constexpr std::string_view kRedacted = "[REDACTED]";

// Takes a few milliseconds to make, so keep one. Safe to share between threads. Its time is linear in the
// text, and redacting twice gives the same as once.
class Redactor {
 public:
  Redactor();
  // Adds the user's own "redact.patterns". Throws Error for one that RE2 refuses.
  explicit Redactor(const Config& config);
  Redactor(Redactor&&) noexcept;
  ~Redactor();

  // Replaces each secret with kRedacted.
  void redact(std::string& text) const;
  // Every field that can hold free text, unknown ones included. Ids stay as they were given.
  void redact(Turn& turn) const;
  void redact(Memory& memory) const;

 private:
  void redact(ExtraFields& fields) const;
  void copy_redacted(std::string_view name, json::Value value, json::Writer& out) const;

  struct Patterns;
  std::unique_ptr<Patterns> patterns_;
};

}  // namespace om
