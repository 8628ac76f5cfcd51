#include "common/base/os/line_reader.h"
#include "common/store/files/append.h"
#include "common/store/files/read_positions.h"
#include "common/store/files/store.h"
#include "tests/support/test.h"

namespace om::test {

TEST_CASE("a line that is too long is skipped without losing the others") {
  const Sandbox box;
  File file = File::open_to_read(box.write("f", "one\r\n" + std::string(300'000, 'x') + "\ntwo\nlast"));
  LineReader lines(file, 1000);
  CHECK(lines.next()->text == "one\r");
  CHECK(lines.next()->too_long);
  const Line two = lines.next().value();
  CHECK((two.text == "two" && two.number == 3 && two.offset == 300'006));
  CHECK_FALSE(lines.next()->terminated);
  CHECK_FALSE(lines.next());
}

TEST_CASE("appending to a file truncated at any byte keeps every complete line") {
  const Sandbox box;
  const std::string first = "{\"a\":1}\n";
  const std::string second = "{\"b\":\"é\"}\n";
  for (std::size_t cut = 0; cut <= second.size(); ++cut) {
    const Path file = box.write(std::to_string(cut), first + second.substr(0, cut));
    append_lines(file, "{\"c\":3}\n");
    const bool whole = cut >= second.size() - 1;
    CHECK(read_file(file) == first + (whole ? second : "") + "{\"c\":3}\n");
    CHECK(read_file_if_exists(file.string() + ".torn").value_or("") ==
          (whole || cut == 0 ? "" : second.substr(0, cut) + '\n'));
  }
}

TEST_CASE("read positions return each line once and detect a rewritten file") {
  const Sandbox box;
  ReadPositions progress;
  std::vector<std::string> seen;
  const auto read = [&] {
    return progress.read_new(box.home(), "f", ReadPositions::Change::kUnknown, [&](const Line& line) {
      seen.push_back(std::to_string(line.number) + std::string(line.text));
    });
  };
  for (const char byte : std::string("[1]\n\n[22]\n[3]")) {
    box.append("f", std::string(1, byte));
    REQUIRE(read());
  }
  CHECK(seen == std::vector<std::string>{"1[1]", "3[22]", "4[3]"});
  box.write("f", "[7]\n\n[22]\n[3]\n[4]\n");
  CHECK_FALSE(read());
}

TEST_CASE("a copy of a store gets a new device id") {
  const Sandbox box;
  const std::string device = WriteAccess(Store(box.store())).device();
  CHECK(WriteAccess(Store(box.store())).device() == device);
  CHECK(WriteAccess(Store(box.copy(box.store(), "copy"))).device() != device);
}

}  // namespace om::test
