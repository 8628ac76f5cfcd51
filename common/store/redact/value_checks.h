// What a value looks like, for the later rules: a key, a password, or something that only stands where one
// might.
#pragma once

#include <string_view>

namespace om::check {

// Sixteen characters or more, in which letters and digits alternate as in no name that a person chose.
bool looks_generated(std::string_view value);
// Six or more with a letter, and a digit or a sign, that are no name, version, path or code.
bool looks_like_password(std::string_view value);
// A password that needs little context: it mixes kinds of characters, and is not made of words.
bool is_strong_password(std::string_view value);
// Unlikely to turn up in a text by chance.
bool is_distinctive(std::string_view value);

// $TOKEN, <your key>, {{ secret }}, xxxx or [REDACTED].
bool is_simple_placeholder(std::string_view value);
// A variable, an expression, a type, a path or an example: it stands for a secret, and is none.
bool is_placeholder(std::string_view value);
// A word that is said of a password rather than one: "wrong", "hashed", "required".
bool is_description(std::string_view word);
bool is_uuid(std::string_view value);

// Quick, and true of every name for which names_a_secret() or the next is.
bool may_name_secret(std::string_view name);
// For names that make a value only suspect: STRIPE_KEY, password_prod, pin.
bool is_secret_by_name(std::string_view name, std::string_view value);
// Quick, and false of the ids that chat services make.
bool may_hold_key(std::string_view name);

}  // namespace om::check
