// Classifies a value as a key, a password or a placeholder. Frozen rules use these checks, so their behaviour
// must not change; see rules.h.
#pragma once

#include <string_view>

namespace om::check {

// True for 16 or more characters in which letters and digits alternate more often than in a name that a
// person chose.
bool looks_generated(std::string_view value);
// True for 6 or more characters that look like a password and not like a name, version, path or code.
bool looks_like_password(std::string_view value);
// True for a password that is recognisable without much context: it mixes character classes, and is not made
// of words.
bool is_strong_password(std::string_view value);
// Whether the value is unlikely to occur in a text by chance.
bool is_distinctive(std::string_view value);

// Matches $TOKEN, <your key>, {{ secret }}, xxxx, [REDACTED] and the like.
bool is_simple_placeholder(std::string_view value);
// Also matches an expression, a type, a path or an example that stands in place of a secret.
bool is_placeholder(std::string_view value);
// Matches words that describe a password, such as "wrong", "hashed" and "required".
bool is_description(std::string_view word);
bool is_uuid(std::string_view value);

// A fast prefilter. It is true for every name that names_a_secret() or is_secret_by_name() accepts.
bool may_name_secret(std::string_view name);
// For names such as STRIPE_KEY, password_prod and pin, which hold a secret only if the value also looks like
// one.
bool is_secret_by_name(std::string_view name, std::string_view value);
// A fast prefilter. It is false for the ids that chat services generate.
bool may_hold_key(std::string_view name);

}  // namespace om::check
