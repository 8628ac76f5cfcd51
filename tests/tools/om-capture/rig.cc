#include "tests/tools/om-capture/rig.h"

#include "common/base/util/shell.h"
#include "common/base/util/strings.h"
#include "common/store/files/capture_files.h"

namespace om::test {

Words Rig::command(const Words& flags) const {
  Words words{bin_directory() / "om-capture", "--listen", "127.0.0.1:0", "--upstream-ca", server.root()};
  words.insert(words.end(), flags.begin(), flags.end());
  words.insert(words.end(), {"--connect-to", "::" + server.address()});
  return words;
}

void Rig::start_in_shell(const std::string& rest) {
  std::string script = "PATH=" + shell_word(bin_directory().string()) + ":/usr/bin:/bin; exec ";
  for (const std::string& word : command()) script += shell_word(word) + " ";
  adopt(sandbox.start({"/bin/sh", "-c", script + rest}));
}

void Rig::adopt(Process process) {
  proxy.emplace(std::move(process));
  const std::string line = proxy->read_error_line();
  if (!contains(line, "listening on ")) throw Error("om-capture said: " + line);
  address = line.substr(line.rfind(' ') + 1);
}

Result Rig::stop(int signal) {
  proxy->signal(signal);
  return proxy->finish();
}

Path Rig::certificate() const { return capture::ca_certificate_path(Store(sandbox.store())); }

Process Rig::curl(const Words& arguments) const {
  Words words{"curl", "-sSN", "--proxy", url(""), "--noproxy", "", "--cacert", certificate()};
  words.insert(words.end(), arguments.begin(), arguments.end());
  return sandbox.start(words);
}

Process Rig::ask(const WireCase& given, Words arguments) const {
  for (const auto& [name, value] : given.request.headers) {
    arguments.insert(arguments.end(), {"-H", std::string(name).append(": ").append(value)});
  }
  if (given.request.method == "POST") {
    arguments.insert(arguments.end(),
                     {"--data-binary", "@" + sandbox.write("request", given.request_body).string()});
  }
  arguments.push_back(given.url);
  return curl(arguments);
}

void Rig::chat(const WireCase& given, Words arguments) {
  Process client = ask(given, std::move(arguments));
  if (server.replay(given)->body != given.request_body) throw Error("the request was changed");
  const Result result = client.finish();
  if (result.status != 0 || result.out != given.response_body)
    throw Error("the response was changed: " + result.err);
}

Turn Rig::next_turn() { return turns_in(proxy->read_line() + "\n").at(0); }

Path write_stand_ins(const Sandbox& sandbox, const Words& names) {
  for (const std::string& name : names) {
    const Path program =
        sandbox.write("stand-ins/" + name, "#!/bin/sh\necho \"${0##*/} $*\" >>\"$HOME/commands\"\n");
    std::filesystem::permissions(program, std::filesystem::perms::owner_all);
  }
  return sandbox.home() / "stand-ins";
}

}  // namespace om::test
