#include "common/search/embedding/wordpiece.h"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <bit>

#include "common/base/util/hash.h"
#include "common/base/util/strings.h"
#include "common/base/util/utf8.h"

namespace om::embedding {
namespace {

enum class Piece { kFirst, kLater };

// Inverts the hash for later pieces. Two seeds would not do: with similar seeds, similar short texts collide.
std::uint64_t hash_of(std::string_view text, Piece piece) {
  return std::max<std::uint64_t>(piece == Piece::kFirst ? hash(text) : ~hash(text), 1);
}

enum class Role { kDropped, kSpace, kAlone, kLetter, kAccent };

bool is_chinese(char32_t c) {
  constexpr std::pair<char32_t, char32_t> kBlocks[] = {
      {0x3400, 0x4DBF},   {0x4E00, 0x9FFF},   {0xF900, 0xFAFF},  {0x20000, 0x2A6DF},
      {0x2A700, 0x2B81F}, {0x2B920, 0x2CEAF}, {0x2F800, 0x2FA1F}};
  return std::ranges::any_of(kBlocks,
                             [c](const auto& block) { return c >= block.first && c <= block.second; });
}

Role role_of(char32_t c) {
  if (c == ' ' || c == '\t' || c == '\n' || c == '\r') return Role::kSpace;
  if (c > ' ' && c < 0x7F) return is_alnum(static_cast<char>(c)) ? Role::kLetter : Role::kAlone;
  const utf8proc_category_t category = utf8proc_category(static_cast<utf8proc_int32_t>(c));
  if (category >= UTF8PROC_CATEGORY_CC || c == kReplacementCharacter) return Role::kDropped;
  if (category >= UTF8PROC_CATEGORY_ZS) return Role::kSpace;
  if (category >= UTF8PROC_CATEGORY_PC && category <= UTF8PROC_CATEGORY_PO) return Role::kAlone;
  return category == UTF8PROC_CATEGORY_MN ? Role::kAccent : Role::kLetter;
}

}  // namespace

std::size_t WordPiece::convert(json::Value tokenizer, ModelWriter& out) {
  const json::Value model = tokenizer["model"];
  const json::Value normalizer = tokenizer["normalizer"];
  const json::Value vocabulary = model["vocab"];
  const auto unknown = vocabulary[model["unk_token"].str()].integer();
  const auto is_phrase = [](json::Value added) {
    return added["normalized"].is_true() && !added["special"].is_true();
  };
  if (model["type"].str("WordPiece") != "WordPiece" || !unknown ||
      normalizer["type"].str() != "BertNormalizer" ||
      tokenizer["pre_tokenizer"]["type"].str() != "BertPreTokenizer" ||
      std::ranges::any_of(tokenizer["added_tokens"].items(), is_phrase)) {
    throw Error("is not BERT's WordPiece tokenizer, the only kind that runs in process",
                "serve this model with Ollama or llama.cpp instead; see onememory-models(7)");
  }

  const std::string_view prefix = model["continuing_subword_prefix"].str("##");
  std::vector<Slot> slots(std::bit_ceil(2 * vocabulary.size()));
  for (auto [piece, id] : vocabulary.members()) {
    const auto token = static_cast<std::uint64_t>(id.integer().value_or(-1));
    if (token >= vocabulary.size()) throw Error("has a token whose id is out of range");
    const Piece kind = piece.size() > prefix.size() && consume(piece, prefix) ? Piece::kLater : Piece::kFirst;
    const std::uint64_t key = hash_of(piece, kind);
    std::uint64_t at = key;
    while (slots[at % slots.size()].hash != 0) ++at;
    slots[at % slots.size()] = {key, token};
  }
  out.add("vocabulary", slots);

  const bool lowers = !normalizer["lowercase"].is_false();
  const json::Value strips = normalizer["strip_accents"];
  out.settings()
      .field("unknown", *unknown)
      .field("longest_word",
             std::clamp<std::int64_t>(model["max_input_chars_per_word"].integer().value_or(100), 1, 1000))
      .field("lowers", lowers)
      .field("strips_accents", strips ? strips.is_true() : lowers)
      .field("parts_chinese", !normalizer["handle_chinese_chars"].is_false());
  return vocabulary.size();
}

WordPiece::WordPiece(const ModelFile& file)
    : slots_(file.part<Slot>("vocabulary")),
      unknown_(static_cast<Token>(file.count("unknown"))),
      longest_word_(file.count("longest_word")),
      lowers_(file.setting("lowers").is_true()),
      strips_accents_(file.setting("strips_accents").is_true()),
      splits_chinese_(file.setting("parts_chinese").is_true()) {}

std::vector<Token> WordPiece::tokens(std::string_view text, std::size_t max_tokens) const {
  std::vector<Token> tokens;
  std::string word;
  const auto take = [&](char32_t c) {
    const Role role = role_of(c);
    if (role == Role::kDropped || (role == Role::kAccent && strips_accents_)) return;
    const bool stands_alone = role == Role::kAlone || (splits_chinese_ && c > 0xFF && is_chinese(c));
    if (role == Role::kSpace || stands_alone) add_word(word, tokens);
    if (role == Role::kSpace) return;
    append_character(word,
                     lowers_ ? static_cast<char32_t>(utf8proc_tolower(static_cast<utf8proc_int32_t>(c))) : c);
    if (stands_alone) add_word(word, tokens);
  };
  while (!text.empty() && tokens.size() < max_tokens) {
    const char32_t c = take_character(text);
    if (c < 0x80 || !strips_accents_) {
      take(c);
      continue;
    }
    std::array<utf8proc_int32_t, 8> parts{};  // No character decomposes into more than four code points.
    const auto count = utf8proc_decompose_char(static_cast<utf8proc_int32_t>(c), parts.data(), parts.size(),
                                               UTF8PROC_DECOMPOSE, nullptr);
    for (utf8proc_ssize_t at = 0; at < count; ++at) take(static_cast<char32_t>(parts.at(at)));
  }
  add_word(word, tokens);
  tokens.resize(std::min(tokens.size(), max_tokens));
  return tokens;
}

// Repeatedly takes the longest prefix that is in the vocabulary, and clears `word`. If no prefix is, the
// whole word becomes the unknown token.
void WordPiece::add_word(std::string& word, std::vector<Token>& tokens) const {
  const std::size_t before = tokens.size();
  const bool too_long = word.size() > longest_word_ && count_characters(word) > longest_word_;
  for (std::string_view rest = word; !rest.empty();) {
    const Piece kind = tokens.size() == before ? Piece::kFirst : Piece::kLater;
    std::string_view piece = too_long ? "" : rest;
    std::optional<Token> token;
    while (!piece.empty() && !(token = find(hash_of(piece, kind)))) piece = clip(piece, piece.size() - 1);
    if (!token) {
      tokens.resize(before);
      tokens.push_back(unknown_);
      break;
    }
    tokens.push_back(*token);
    rest.remove_prefix(piece.size());
  }
  word.clear();
}

std::optional<Token> WordPiece::find(std::string_view piece) const {
  return find(hash_of(piece, Piece::kFirst));
}

std::optional<Token> WordPiece::find(std::uint64_t hash) const {
  for (std::uint64_t at = hash;; ++at) {
    const Slot& slot = slots_[at & (slots_.size() - 1)];
    if (slot.hash == hash) return static_cast<Token>(slot.token);
    if (slot.hash == 0) return std::nullopt;
  }
}

}  // namespace om::embedding
