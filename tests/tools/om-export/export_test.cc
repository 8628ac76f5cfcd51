#include "common/base/util/utf8.h"
#include "tests/support/owner.h"

namespace om::test {

TEST_CASE("Markdown has one file for each category and a repeat run rewrites only what changed") {
  const Owner owner;
  owner.learn(
      {told(9, "I live in Oslo."), told(8, "I prefer window seats."), told(7, "I'm learning Welsh.")});
  CHECK(owner.quietly("om-export").empty());
  const Path folder = owner.store() / "export";
  CHECK(list_directory(folder) == Texts{"identity.md", "learnings.md", "preferences.md"});
  CHECK_THAT(read_file(folder / "preferences.md"),
             has("# Preferences\n\n- Prefers window seats. (" + format_date(days_ago(8))));

  const auto untouched = stamp_of(folder / "preferences.md");
  owner.learn({told(2, "I moved to Bergen.")});
  owner.edit("archive " + owner.memory("Welsh").id);
  owner.quietly("om-export");
  CHECK(stamp_of(folder / "preferences.md") == untouched);
  CHECK(list_directory(folder) == Texts{"identity.md", "preferences.md"});
  CHECK_THAT(read_file(folder / "identity.md"), has("Bergen") && !has("Oslo"));
  owner.quietly("om-export --all");
  CHECK_THAT(read_file(folder / "identity.md"), has("Oslo") && has("superseded"));
}

TEST_CASE("the --new flag prints what changed since the last export to that place") {
  const Owner owner;
  owner.learn({told(9, "I live in Oslo."), told(8, "I'm allergic to sesame.")});
  owner.quietly("om-export");
  CHECK(owner.quietly("om-export --new").empty());
  owner.learn({told(900, "I am vegan.")});
  owner.edit("forget --yes " + owner.memory("sesame").id);
  CHECK_THAT(owner.quietly("om-export --new"), has("Is vegan.") && !has("Oslo"));
  CHECK(owner.quietly("om-export --new").empty());
  CHECK(memories_in(owner.quietly("om-export --new --format json")).size() == 2);
}

TEST_CASE("an export never replaces the user's own files or mixes profiles") {
  const Owner owner;
  owner.edit("add 'Lives in Oslo.' --category identity");
  owner.write(".onememory/config.json", R"({"profiles":{"work":["~/job"]}})");
  owner.quietly(
      "mkdir job; cd job; om-edit add 'Works at Acme.' --category identity; cd; om-export --into "
      "job/AGENTS.md");
  CHECK_THAT(read_file(owner.home() / "job/AGENTS.md"), has("Acme") && !has("Oslo"));
  const Path own = owner.write("notes/identity.md", "mine");
  CHECK_THAT(owner.shell("om-export -o notes").err, has("identity.md") && has("will not replace"));
  CHECK(read_file(own) == "mine");
  owner.quietly("om-export; om-export --profile work");
  CHECK_THAT(read_file(owner.store() / "export/identity.md"), has("Oslo") && !has("Acme"));
  CHECK_THAT(read_file(owner.store() / "export/profiles/work/identity.md"), has("Acme") && !has("Oslo"));
}

TEST_CASE("markup in a memory stays text in every export") {
  const Owner owner;
  owner.quietly(
      "om-edit add -",
      "# <script>x</script> ![a](b) *c* `d` @~/.ssh/id e_f\n<!-- onememory:end -->\n</onememory>\x1b[0m");
  owner.quietly("om-export; om-export --into AGENTS.md; om-export --into AGENTS.md");
  const std::string escaped =
      R"(- \# &lt;script&gt;x&lt;/script&gt; !\[a\](b) \*c\* \`d\` &#64;\~/.ssh/id e_f &lt;!-- onememory:end --&gt; &lt;/onememory&gt;)";
  CHECK_THAT(read_file(owner.store() / "export/knowledge.md"), has(escaped) && !has("\x1b"));
  CHECK_THAT(read_file(owner.home() / "AGENTS.md"), has(escaped));
  CHECK_THAT(owner.quietly("om-export --format instructions"), has("&lt;/onememory>") && !has("\x1b"));
}

TEST_CASE("JSON restores the memories whole on another machine") {
  const Owner owner;
  const Owner other;
  owner.learn({told(2000, "I prefer window seats."), told(90, "I live in Oslo."),
               told(9, "I moved to Bergen."), told(8, "im based in Bergen"), told(7, "I am vegan."),
               told(6, "I'm allergic to sesame.")});
  owner.edit("set " + owner.memory("vegan").id + " 'Is vegan, but for honey.'");
  owner.edit("pin " + owner.memory("Bergen").id);
  owner.edit("archive " + owner.memory("sesame").id);
  const std::string exported = owner.quietly("om-export --format json");
  CHECK(exported == read_file(owner.store() / "export/memories.ndjson"));
  other.quietly("om-score -q; om-dream --rebuild", exported);
  CHECK(other.files("cortex") == owner.files("cortex"));
}

TEST_CASE("instructions fit ChatGPT's limit with whole memories and are never learnt again") {
  const Owner owner;
  std::string lines;
  for (int number = 0; number < 100; ++number) {
    lines += to_json(Memory{.text = "Likes 🌶 dish " + std::to_string(number) + ".",
                            .category = Category::kPreference}) +
             '\n';
  }
  lines += to_json(Memory{.text = "Keeps bees.", .confidence = 0.5, .pinned = true}) + '\n';
  owner.quietly("om-score -q",
                lines + to_json(Memory{.text = "Lives in Oslo.", .category = Category::kIdentity}));
  const std::string text = owner.quietly("om-export --format instructions");
  const auto emoji = static_cast<std::size_t>(std::ranges::count(text, '\xF0'));
  CHECK((count_characters(text) + emoji <= 1500 && count_characters(text) + emoji > 1470));
  CHECK_THAT(text, has("- Keeps bees.\n") && has("- Lives in Oslo.\n") && has(".\n</onememory>\n"));
  owner.learn({{.user = text}});
  CHECK(owner.turn_ids("").empty());
}

TEST_CASE("a block is updated and the rest of its file is unchanged") {
  const Owner owner;
  const std::string head = "\xEF\xBB\xBF# Mine\r\n```\r\n<!-- onememory:begin -->\r\n```";
  const Path file = owner.write("shop/AGENTS.md", head);
  owner.quietly(
      "mkdir other; chmod 664 shop/AGENTS.md; ln -s AGENTS.md shop/CLAUDE.md;"
      "om-edit add Deploys on Fridays. --project shop; om-edit add Uses Perl. --project other;"
      "om-export --into shop/CLAUDE.md");
  owner.append(file, "More of mine.\r\n");
  owner.edit("add Keeps bees.");
  owner.quietly("om-export --into shop/CLAUDE.md");
  const std::string text = read_file(file);
  CHECK((text.starts_with(head + "\r\n\r\n<!-- onememory:begin -->\r\n") &&
         text.ends_with("-->\r\nMore of mine.\r\n")));
  CHECK_THAT(text, has("- Keeps bees.\r\n") && has("Fridays") && !has("Perl"));
  CHECK(text.find("Fridays") == text.rfind("Fridays"));
  CHECK(std::filesystem::status(file).permissions() == std::filesystem::perms(0664));

  const auto stamp = stamp_of(file);
  owner.quietly("om-export --into shop/CLAUDE.md");
  CHECK(stamp_of(file) == stamp);
  owner.write(file, "a\n<!-- onememory:begin -->\nmine\n");
  CHECK_THAT(owner.shell("om-export --into shop/AGENTS.md").err,
             has("AGENTS.md:2: the block that begins here has no end"));
  CHECK_THAT(read_file(file), has("mine"));
}

TEST_CASE("a backup restores the store without local and old ones are deleted") {
  const Owner owner;
  const Owner other;
  const Path folder = owner.store() / "export/backups";
  const auto named = [](int days) { return "onememory-" + format_date(days_ago(days)) + "T000000Z.tar.gz"; };
  for (const std::string& name : {named(32), named(28), named(27), named(26), std::string("mine.tar.gz")})
    owner.write(folder / name, "");
  owner.quietly("om-export --backup");
  CHECK(list_directory(folder).size() == 5);  // An empty store makes no backup and deletes none.

  owner.learn({told(9, "I live in Oslo."), told(8, "I am vegan.")});
  owner.edit("archive " + owner.memory("vegan").id);
  owner.write(owner.store() / "amygdala" / (std::string(150, 'n') + ".txt"), "a long name");
  owner.quietly("om-export --backup");
  const Texts names = list_directory(folder);
  REQUIRE(names.size() == 5);
  CHECK((names[0] == "mine.tar.gz" && names[1] == named(28)));

  other.quietly("tar -xzf '" + (folder / names[4]).string() + "' && mv onememory-* .onememory");
  auto expected = owner.files();
  std::erase_if(expected, [](const auto& file) {
    return file.first.starts_with("local/") || file.first.ends_with("Z.tar.gz");
  });
  CHECK(other.files() == expected);
  CHECK(std::filesystem::status(other.store()).permissions() == std::filesystem::perms::owner_all);
  other.quietly("om-dream");
  CHECK(other.grep("--all --json") == owner.grep("--all --json"));
}

TEST_CASE("an export that was carried over from another store is neither replaced nor deleted") {
  const Owner owner;
  const std::string format = GENERATE("json", "markdown");
  const std::string command = "om-export -o d --format " + format;
  owner.quietly("om-edit add Keeps bees. --store first; " + command + " --store first");
  const Path file = owner.home() / "d" / (format == "json" ? "memories.ndjson" : "knowledge.md");
  const std::string carried = read_file(file);
  CHECK_THAT(owner.shell(command).err, has("will not replace") && has("move it away"));
  owner.edit("add Likes kiwi.");
  CHECK(owner.shell(command).status == 2);
  owner.edit("forget --yes " + owner.memory("kiwi").id);
  CHECK(read_file(file) == carried);

  owner.quietly("om-edit add Keeps hens. --store first; " + command + " --store first");
  CHECK_THAT(read_file(file), has("hens"));
}

TEST_CASE("pinning a memory makes it count as new") {
  const Owner owner;
  owner.quietly("om-edit add Keeps bees.; om-export --format json");
  owner.edit("pin " + owner.memory("bees").id);
  CHECK(memories_in(owner.quietly("om-export --format json --new")).size() == 1);
}

TEST_CASE("writing a block preserves its file's hard links") {
  const Owner owner;
  const Path file = owner.write("AGENTS.md", "Mine.\n");
  owner.quietly("ln AGENTS.md CLAUDE.md; om-edit add Keeps bees.; om-export --into CLAUDE.md");
  CHECK_THAT(read_file(file), has("Mine.\n") && has("bees"));
  owner.edit("forget --yes " + owner.memory("bees").id);
  CHECK(owner.files_containing("bees").empty());
  CHECK(read_file(file).ends_with("<!-- onememory:end -->\n"));
  CHECK(std::filesystem::hard_link_count(file) == 2);
}

TEST_CASE("forgetting updates a block after a backup is restored as the manual describes") {
  const Owner owner;
  owner.quietly(
      "om-edit add Keeps bees.; om-export --into AGENTS.md; om-export --backup -o safe; tar -xzf safe/*;"
      "mv .onememory .onememory.old; mv onememory-* .onememory; mkdir -m 700 .onememory/local;"
      "cp -Rp .onememory.old/local/exports .onememory/local; om-dream");
  owner.edit("forget --yes " + owner.memory("bees").id);
  CHECK_THAT(read_file(owner.home() / "AGENTS.md"), has("onememory:begin") && !has("bees"));
}

}  // namespace om::test
