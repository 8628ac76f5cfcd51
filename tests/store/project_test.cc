#include "common/store/project/project.h"

#include "common/store/project/pattern.h"
#include "tests/support/test.h"
#include "tests/support/user.h"

namespace om::test {

TEST_CASE("subfolders and worktrees belong to their repository") {
  const Sandbox box;
  box.write("shop/.git/config",
            "[remote \"fork\"]\n\turl = git@example.org:other/shop.git\n"
            "[remote \"origin\"]\n\turl = https://me:hunter2@example.org/me/shop.git\n");
  box.write("branch/.git", "gitdir: ../shop/.git/worktrees/branch\n");
  box.write("shop/lib/.git", "gitdir: ../.git/modules/lib\n");
  box.write("shop/.git/modules/lib/config", "[remote \"origin\"]\nurl=git@example.org:me/lib\n");

  const Project shop{(box.home() / "shop").string(), "example.org/me/shop"};
  CHECK(find_project(box.home() / "shop/") == shop);
  CHECK(find_project(box.home() / "shop/src/deleted") == shop);
  CHECK(find_project(box.home() / "branch/src") == shop);
  CHECK(find_project(box.home() / "shop/lib") == Project{shop.root + "/lib", "example.org/me/lib"});
  CHECK(find_project(box.home() / "loose") == Project{(box.home() / "loose").string(), ""});
}

TEST_CASE("a dotfiles repository does not include the whole home folder") {
  const Sandbox box;
  box.write(".git/config", "");
  const std::string folder = (box.home() / "notes").string();
  const std::string log = R"({"type":"user","sessionId":"s","uuid":"u","cwd":")" + folder +
                          R"(","message":{"role":"user","content":"Hello."}})"
                          "\n";
  CHECK(turns_in(box.quietly("om-parse --source claude_code -", log)).at(0).project == folder);
}

TEST_CASE("all URLs of a remote normalise to one without credentials") {
  for (const char* url :
       {"git@example.org:me/shop.git", "ssh://git@Example.org:2222/me/shop.git/",
        "https://me:p@ss/w0rd@example.org/me/shop", "https://example.org/me/shop.git?token=x"}) {
    CHECK(normalise_remote(url) == "example.org/me/shop");
  }
  for (const char* path : {"", "/srv/shop.git", "../shop", "file:///srv/shop"})
    CHECK(normalise_remote(path).empty());
}

TEST_CASE("a pattern matches a project and everything under it") {
  const Texts patterns{"/work/shop/", "/clients/*", "secret", "example.org/acme"};
  const auto is_named = [&](const char* place) {
    return std::ranges::any_of(
        patterns, [&](const std::string& each) { return PlacePattern(each).matched_length(place) != 0; });
  };
  for (const char* place :
       {"/work/shop", "/work/shop/src", "/clients/a/b", "/x/secret/y", "example.org/acme/api"}) {
    CHECK(is_named(place));
  }
  for (const char* place : {"", "/work", "/work/shop2", "/x/secrets", "example.org/acme2/api"}) {
    CHECK_FALSE(is_named(place));
  }
}

}  // namespace om::test
