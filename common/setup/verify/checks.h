// One check for each kind of file in the store. A check throws Error if the whole file is invalid.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "common/setup/verify/verify.h"

namespace om::verify {

struct Inspection {
  const Store& store;
  Path file;
  std::vector<Flaw> flaws;
  std::uint64_t unlisted = 0;  // How many more flaws were found.
  std::uint64_t records = 0;

  void found(std::string_view subject, Problem problem);
  void damaged(std::string cause, std::uint64_t line = 0) {
    found("damaged", {file, line, std::move(cause)});
  }
};

void check_turns(Inspection& of);
void check_journal(Inspection& of);
void check_dreamlog(Inspection& of);
void check_spool(Inspection& of);
void check_torn_lines(Inspection& of);
void check_memory(Inspection& of);
void check_uses(Inspection& of);
void check_rules(Inspection& of);
void check_config(Inspection& of);
void check_cortex_manifest(Inspection& of);
void check_unrecorded_chats(Inspection& of);
void check_pem(Inspection& of);
void check_backup(Inspection& of);
void check_manifest(Inspection& of);
void check_json(Inspection& of);
void check_json_lines(Inspection& of);

}  // namespace om::verify
