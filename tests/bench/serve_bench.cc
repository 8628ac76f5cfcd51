// How long each request of the page takes with 100,000 memories.
#include <fmt/core.h>

#include <cstdio>

#include "common/base/util/strings.h"
#include "tests/bench/corpus.h"

int main() {
  using namespace om;
  // Deleting the store at exit is slow, so print each line at once.
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  constexpr std::size_t kMemories = 100'000;
  test::Corpus corpus;
  std::string records;
  for (std::size_t n = 0; n < kMemories; ++n) {
    const Memory memory{.id = fmt::format("m{}", n),
                        .text = corpus.text(12),
                        .category = static_cast<Category>(n % kCategoryNames.size()),
                        .project = fmt::format("/work/p{}", n % 50),
                        .entities = {corpus.text(1), corpus.text(1)},
                        .updated = now() - std::chrono::minutes(5 * n)};
    records += to_json(memory) + '\n' + to_json(corpus.turn(n, kMemories)) + '\n';
  }
  const test::Sandbox box;
  test::Process import = box.start({"om-score", "--quiet"});
  import.time_limit = std::chrono::minutes(20);
  import.write(records);
  import.finish();
  test::cost_of(box, {"om-dream"});

  test::Process server = box.start({"om-serve", "--listen", "127.0.0.1:0"});
  const std::string link = server.read_line();
  const auto milliseconds = [&](const std::string& method, const std::string& path) {
    const test::Result result =
        box.run({"curl", "-fsS", "-o", "/dev/null", "-w", "%{time_total}", "-X", method, "--oauth2-bearer",
                 link.substr(link.find('=') + 1), link.substr(0, link.find('?')) + "api/" + path});
    if (result.status != 0) throw Error(path + ": " + result.err);
    return 1000 * parse_double(result.out).value();
  };
  fmt::print("om-serve, {} memories and as many turns: first and median time of a request\n", kMemories);
  for (const std::string& path : std::vector<std::string>{
           "overview", "memories", "memories?category=gotcha&project=p7", "memories?offset=90000",
           "search?preview=true&q=" + join(corpus.query(), "+") + "*", "memories/m7/history", "review",
           "activity?days=364", "entities", "status"}) {
    std::vector<double> times(9);
    for (double& time : times) time = milliseconds("GET", path);
    fmt::print("{:8.1f} {:8.1f} ms  {}\n", times.front(), test::median(times), path);
  }
  std::vector<double> times;
  for (const char digit : std::string_view("12345"))
    times.push_back(milliseconds("POST", fmt::format("memories/m{}/archive", digit)));
  fmt::print("{:8.1f} {:8.1f} ms  archiving one\n", times.front(), test::median(times));
}
